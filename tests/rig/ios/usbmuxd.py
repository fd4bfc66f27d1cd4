"""usbmuxd, the daemon that carries TCP over an iPhone's cable, on a socket of its own."""

import plistlib
import socket
import struct
import tempfile
from contextlib import contextmanager
from unittest.mock import patch

from wda.usbmux.pyusbmux import MuxConnection

from tests.rig.android.wire import cut, spawn

_HEADER = struct.Struct("<IIII")
_OK, _REFUSED = 0, 3
_AGENT_PORT = 8100


@contextmanager
def usbmuxd():
    """Gives what is plugged in, for the test to change: a `WebDriverAgent` by UDID, or None where none is running."""
    phones = {}

    def accept():
        while True:
            spawn(_serve, listener.accept()[0], phones)

    # A socket's path is too short for pytest's own folders.
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(f"{folder}/usbmuxd", family=socket.AF_UNIX) as listener,
        patch.object(MuxConnection, "USBMUXD_PIPE", listener.getsockname()),
    ):
        spawn(accept)
        try:
            yield phones
        finally:
            cut(listener)


def _serve(connection, phones):
    with connection:
        while header := connection.recv(_HEADER.size, socket.MSG_WAITALL):
            length, version, kind, tag = _HEADER.unpack(header)
            request = plistlib.loads(connection.recv(length - _HEADER.size, socket.MSG_WAITALL))
            reply, agent = _answer(request, phones)
            body = plistlib.dumps(reply)
            connection.sendall(_HEADER.pack(_HEADER.size + len(body), version, kind, tag) + body)
            if agent:
                agent.serve(connection)
                return


def _answer(request, phones):
    """The reply, and the agent that the connection leads to from then on."""
    if request["MessageType"] == "ListDevices":
        return {"DeviceList": [_attached(number, udid) for number, udid in enumerate(phones)]}, None
    if request["MessageType"] == "Connect":
        is_open = socket.ntohs(request["PortNumber"]) == _AGENT_PORT
        agent = list(phones.values())[request["DeviceID"]] if is_open else None
        return {"MessageType": "Result", "Number": _OK if agent else _REFUSED}, agent
    return {"BUID": "rig"}, None


def _attached(number, udid):
    properties = {"SerialNumber": udid, "ConnectionType": "USB"}
    return {"MessageType": "Attached", "DeviceID": number, "Properties": properties}
