"""The listening socket, and the uvicorn server that uses it."""

import ipaddress
import socket
from types import FrameType

import uvicorn

from mobiletester.api.app import create_app
from mobiletester.runs.lab import Lab
from mobiletester.settings import Settings, SettingsError

_SECONDS_TO_FINISH = 3


def listen(settings: Settings) -> socket.socket:
    """Bind the socket. This comes first, so that a server that cannot start has not touched the queue or a device."""
    host, port = settings.server.host.strip("[]"), settings.server.port
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found)  # IPv4, where the name has both
        if settings.token is None and not ipaddress.ip_address(address[0]).is_loopback:
            raise SettingsError(
                f"Anyone who can reach {host} could drive the phones. Set MOBILETESTER_TOKEN, or listen on 127.0.0.1."
            )
        listener = socket.create_server(address, family=family)
        # Connections inherit this. Without it a body waits some 40 ms for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from None


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if listener.family is socket.AF_INET6 else f"http://{host}:{port}"


class Server(uvicorn.Server):
    def __init__(self, lab: Lab) -> None:
        super().__init__(
            uvicorn.Config(
                create_app(lab),
                log_config=None,
                access_log=False,
                ws="none",
                server_header=False,
                timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            )
        )
        self._lab = lab

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn would raise the signal again once it has stopped, and SIGTERM would then leave phones unreleased.
        self.force_exit, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for open requests, and those wait for their runs.
        await self._lab.explorations.close()
        await self._lab.runs.close()
        await self._lab.console.shut_down()
        await super().shutdown(sockets)
