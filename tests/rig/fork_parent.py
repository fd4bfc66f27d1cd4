"""Imports the product once, then forks a `mobiletester` command for each line of its input. See `forked.py`."""

import gc
import json
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

from mobiletester.cli import main

PRELOADED = [
    *(f"mobiletester.cli.{name}" for name in ("commands", "doctor", "explore", "importing", "run", "screen", "serve")),
    "anthropic",
    "devices.adb.source",
    "devices.virtual",
    "executors.wires.chat_completions",
    "httpcore2",
    "mobiletester.reports.junit",
    "sqlalchemy.dialects.sqlite",
]


def next_request():
    """Returns only in the process that is to run a request."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for line in sys.stdin:
        if os.fork():
            continue
        # A test cannot wait for a process that is not its child, so this one waits and writes the exit code to a file.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        request = json.loads(line)
        if not (pid := os.fork()):
            return request
        os.write(1, f"{pid}\n".encode())
        os.closerange(0, 3)
        try:
            code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            Path(request["exit"]).write_text(str(code))
        finally:
            os._exit(0)
    os._exit(0)


if __name__ == "__main__":
    for name in PRELOADED:
        import_module(name)
    gc.freeze()
    request = next_request()
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environ"])
    with Path(os.devnull).open("rb") as nothing, Path(request["log"]).open("wb") as log:
        for descriptor, file in enumerate((nothing, log, log)):
            os.dup2(file.fileno(), descriptor)
    sys.argv[1:] = request["arguments"]
    main()
