"""A web server on loopback for a folder, some of whose files may be replaced."""

import mimetypes
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit


@dataclass
class Site:
    folder: Path | None
    files: dict[str, str]
    """By path, such as `/index.html`. They come before those of the folder, and may change while it serves."""
    url: str = ""
    requests: list[str] = field(default_factory=list)
    """The path and query of each."""

    def content(self, path: str) -> bytes | None:
        if path in self.files:
            return self.files[path].encode()
        file = self.folder / path.lstrip("/") if self.folder and ".." not in path else None
        return file.read_bytes() if file and file.is_file() else None


@contextmanager
def serve(folder: Path | None = None, files: Mapping[str, str] | None = None) -> Iterator[Site]:
    site = Site(folder, dict(files or {}))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            site.requests.append(self.path)
            path = urlsplit(self.path).path
            path += "index.html" * path.endswith("/")
            content = site.content(path)
            self.send_response(404 if content is None else 200)
            self.send_header("Content-Type", f"{mimetypes.guess_type(path)[0] or 'text/html'}; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(b"Not found" if content is None else content)

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            self.do_GET()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
