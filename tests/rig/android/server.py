"""A real adb server on a private loopback port, with keys of its own and no eyes for real devices."""

import atexit
import os
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import cache

from adbutils import AdbError, adb_path

from devices.adb import AdbSettings
from tests.rig.programs import require_program

NO_DISCOVERY = {"ADB_MDNS": "0", "ADB_EMU": "0", "ADB_USB": "0"}


class AdbServer:
    def __init__(self, port, home):
        self.port = port
        self.settings = AdbSettings(host="127.0.0.1", port=port)
        self.environment = {
            **NO_DISCOVERY,
            "HOME": str(home),
            "TMPDIR": str(home),
            "ANDROID_USER_HOME": f"{home}/.android",
            "ANDROID_ADB_SERVER_PORT": str(port),
        }
        """What any `adb` program needs in order to use this server and no other."""

    def ask(self, request):
        with socket.create_connection(("127.0.0.1", self.port), timeout=60) as connection:
            connection.sendall(f"{len(request):04x}{request}".encode())
            return connection.makefile("rb").read()[8:].decode()

    def answers(self):
        try:
            return bool(self.ask("host:version"))
        except OSError:
            return False

    def state_of(self, serial):
        return dict(line.split("\t") for line in self.ask("host:devices").splitlines()).get(serial)


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.01)
    return result


def free_port():
    """Left in TIME_WAIT, so that a server may ask for it by number but no other test is given it by chance."""
    with socket.create_server(("127.0.0.1", 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return probe.getsockname()[1]


def adb_program():
    """The adbutils wheel has one only for some processors."""
    try:
        return adb_path()
    except AdbError:
        return require_program("adb")


@contextmanager
def running_server():
    with tempfile.TemporaryDirectory(prefix="adb-home-") as home:
        server = AdbServer(free_port(), home)
        process = subprocess.Popen(
            [adb_program(), "-P", str(server.port), "nodaemon", "server"],
            env={"PATH": os.environ["PATH"], **server.environment},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            wait_until(lambda: process.poll() is not None or server.answers(), "the adb server")
            assert process.poll() is None, "The adb server did not start"
            yield server
        finally:
            process.kill()
            process.wait()


@cache
def shared_server():
    """One for the whole test process."""
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(running_server())
