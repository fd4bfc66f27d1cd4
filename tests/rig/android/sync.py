"""adb's file transfer service, over a dictionary of paths and bytes."""

import stat
import struct

_FOLDERS = {"/data/local/tmp", "/sdcard"}
_CHUNK = 64 * 1024


def serve_sync(files, connection):
    with connection.makefile("rb") as incoming:

        def request():
            header = incoming.read(8)
            return struct.unpack("<4sI", header) if len(header) == 8 else (b"QUIT", 0)

        while True:
            verb, length = request()
            path = incoming.read(length).decode()
            if verb == b"STAT":
                mode = stat.S_IFREG if path in files else stat.S_IFDIR if path.rstrip("/") in _FOLDERS else 0
                connection.sendall(struct.pack("<4sIII", verb, mode, len(files.get(path, b"")), int(bool(mode))))
            elif verb == b"SEND":
                content = bytearray()
                while (part := request())[0] == b"DATA":
                    content += incoming.read(part[1])
                if part[0] != b"DONE":
                    return
                files[path.rpartition(",")[0]] = bytes(content)
                connection.sendall(_packet(b"OKAY"))
            elif verb == b"RECV" and path in files:
                for start in range(0, len(files[path]), _CHUNK):
                    connection.sendall(_packet(b"DATA", files[path][start : start + _CHUNK]))
                connection.sendall(_packet(b"DONE"))
            elif verb == b"RECV":
                connection.sendall(_packet(b"FAIL", b"open failed: No such file or directory"))
            else:
                return


def _packet(verb, payload=b""):
    return struct.pack("<4sI", verb, len(payload)) + payload
