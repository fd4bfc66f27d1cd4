"""What the stand-ins that speak HTTP share."""


def read_body(handler):
    """A caller that hangs up in the middle has asked for nothing."""
    length = int(handler.headers.get("Content-Length", 0))
    if len(body := handler.rfile.read(length)) < length:
        raise ConnectionError
    return body
