"""The device's end of the ADB protocol over TCP. Each stream reaches its service as an ordinary socket."""

import itertools
import os
import socket
import struct
import threading
from contextlib import suppress

_HEADER = struct.Struct("<4sIIIII")
_VERSION = 0x01000001
_MAX_PAYLOAD = 256 * 1024
_AUTH_TOKEN, _AUTH_SIGNATURE = 1, 2


def spawn(function, *arguments):
    def run():
        with suppress(OSError):  # Either end may hang up at any time.
            function(*arguments)

    threading.Thread(target=run, daemon=True).start()


def cut(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Daemon:
    """`find_service(name)` gives a function that serves a socket, or None to refuse the stream."""

    def __init__(self, banner, find_service, authorized):
        self.banner = banner
        self.find_service = find_service
        self.authorized = authorized
        self.reachable = True
        self._transports = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        spawn(self._accept)

    def authorize(self):
        self.authorized = True
        self._transports[-1].greet()

    def drop(self):
        self.reachable = False
        for transport in self._transports:
            cut(transport.connection)

    def close(self):
        self.drop()
        cut(self._listener)
        self._listener.close()

    def _accept(self):
        while True:
            connection, _ = self._listener.accept()
            if not self.reachable:
                connection.close()
                continue
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._transports.append(_Transport(self, connection))
            spawn(self._transports[-1].run)


class _Transport:
    def __init__(self, daemon, connection):
        self.connection = connection
        self._daemon = daemon
        self._streams = {}
        self._ids = itertools.count(1)
        self._sending = threading.Lock()

    def greet(self):
        self.send(b"CNXN", _VERSION, _MAX_PAYLOAD, self._daemon.banner.encode())

    def send(self, command, first, second, payload=b""):
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        checksum = sum(payload) if command in (b"CNXN", b"AUTH") else 0
        with self._sending:
            self.connection.sendall(_HEADER.pack(command, first, second, len(payload), checksum, magic) + payload)

    def run(self):
        try:
            with self.connection, self.connection.makefile("rb") as packets:
                while len(header := packets.read(_HEADER.size)) == _HEADER.size:
                    command, first, second, length, _, _ = _HEADER.unpack(header)
                    self._receive(command, first, second, packets.read(length))
        finally:
            for stream in list(self._streams.values()):
                stream.hang_up()

    def _receive(self, command, first, second, payload):
        stream = self._streams.get(second)
        if command == b"CNXN" and self._daemon.authorized:
            self.greet()
        elif command == b"CNXN" or (command == b"AUTH" and first == _AUTH_SIGNATURE):
            # No key is known. The host ends by offering its public key, and waits for a person to accept it.
            self.send(b"AUTH", _AUTH_TOKEN, 0, os.urandom(20))
        elif command == b"OPEN":
            self._open(first, payload.removesuffix(b"\0").decode())
        elif stream and command == b"OKAY":
            stream.may_write.release()
        elif stream and command == b"WRTE":
            with suppress(OSError):
                stream.outer.sendall(payload)
            self.send(b"OKAY", second, first)
        elif stream and command == b"CLSE":
            stream.hang_up()

    def _open(self, remote, name):
        service = self._daemon.find_service(name)
        if service is None:
            self.send(b"CLSE", 0, remote)
            return
        local = next(self._ids)
        stream = self._streams[local] = _Stream()
        self.send(b"OKAY", local, remote)
        spawn(stream.serve, service)
        spawn(self._forward, stream, local, remote)

    def _forward(self, stream, local, remote):
        with stream.outer:
            with suppress(ConnectionResetError):
                while (data := stream.outer.recv(_MAX_PAYLOAD)) and not stream.hung_up:
                    self.send(b"WRTE", local, remote, data)
                    stream.may_write.acquire()
            del self._streams[local]
            self.send(b"CLSE", local, remote)


class _Stream:
    def __init__(self):
        self.inner, self.outer = socket.socketpair()
        self.may_write = threading.Semaphore(0)
        self.hung_up = False

    def serve(self, service):
        with self.inner:
            try:
                service(self.inner)
            finally:
                cut(self.inner)  # Closing alone leaves the stream open while another thread waits to read from it.

    def hang_up(self):
        self.hung_up = True
        cut(self.outer)
        self.may_write.release()
