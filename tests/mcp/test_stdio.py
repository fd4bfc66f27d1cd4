"""`mobiletester mcp` as a process, and docs/mcp.md."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys

import pytest
import typer
from mcp import Client, StdioServerParameters

from devices.virtual import BUGGY_SHOP_ID, SHOP_ID
from mobiletester.cli.commands import app
from mobiletester.mcp.tools import TOOLS
from tests.docs.pages import blocks_in, matches_output, read
from tests.mcp.caller import Caller, refs
from tests.rig.server import HANG_GUARD, command

PAGE = read("docs/mcp.md")


def arguments_in(folder):
    return ["-m", "mobiletester.cli", "mcp", "--virtual", "--project", str(folder), "--data-dir", str(folder / "first")]


def environment_in(folder):
    return {"PATH": os.environ["PATH"], "HOME": str(folder)}


@pytest.mark.slow
async def test_a_case_written_through_the_tools_passes_from_the_command_line_and_catches_the_seeded_bug(tmp_path):
    process = StdioServerParameters(command=sys.executable, args=arguments_in(tmp_path), env=environment_in(tmp_path))
    async with Client(process) as client:
        caller = Caller(client)
        assert f"Known apps: {SHOP_ID}" in await caller.call("devices")
        home = await caller.call("open", app=SHOP_ID)
        catalogue = await caller.tap(*refs(home, "Browse as guest"))
        product = await caller.tap(*refs(catalogue, "Canvas Backpack"))
        await caller.tap(*refs(product, "Add to cart"))
        added = await caller.tap(*refs(product, "Add to cart"))
        assert re.search(r'^- +"1 in your cart".*\n\+ +"2 in your cart"', added, re.MULTILINE), added
        await caller.tap(*refs(product, 'tab "Cart"'))
        (transcript,) = [block.text for block in blocks_in(PAGE) if block.language == "text"]
        for tool, given, shown in re.findall(r"^> (\w+) (.+)\n((?:[^>].*\n|\n)*)", transcript, re.MULTILINE):
            answer = await caller.call(tool, **json.loads(given))
            assert matches_output(shown.strip(), answer), answer

    program, *arguments = shlex.split(answer.partition("In CI, run: ")[2])
    assert program == "mobiletester" and "Warning" not in answer
    code, output = command(tmp_path, *arguments)
    assert code == 0 and "no model calls" in output, output

    case = tmp_path / arguments[1]
    case.write_text(case.read_text().replace(SHOP_ID, BUGGY_SHOP_ID))
    (tmp_path / "recordings" / SHOP_ID).rename(tmp_path / "recordings" / BUGGY_SHOP_ID)
    code, output = command(tmp_path, *arguments)
    assert code == 1 and "Total: $49.00" in output, output


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["input closes", "SIGTERM"])
def test_only_the_protocol_is_printed_and_the_process_ends_in_the_middle_of_a_step(ending, tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, *arguments_in(tmp_path)], env=environment_in(tmp_path), **pipes) as process:

        def send(method, params, **keys):
            process.stdin.write(
                json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **keys}).encode() + b"\n"
            )
            process.stdin.flush()

        def answer():
            return json.loads(process.stdout.readline())["result"]

        try:
            send("initialize", hello, id=1)
            assert "You are the model" in answer()["instructions"]
            send("notifications/initialized", {})
            send("tools/call", {"name": "open", "arguments": {"app": SHOP_ID}}, id=2)
            send("tools/call", {"name": "do", "arguments": {"step": "Wait 600 seconds"}}, id=3)
            assert "Welcome" in answer()["content"][0]["text"]
            process.stdin.close() if ending == "input closes" else process.terminate()
            assert process.wait(HANG_GUARD) == (0 if ending == "input closes" else -signal.SIGTERM)
            assert all(json.loads(line)["jsonrpc"] == "2.0" for line in process.stdout)
            assert b"Traceback" not in process.stderr.read()
        finally:
            process.kill()


def test_the_docs_list_every_tool_with_its_arguments_and_give_clients_a_valid_command():
    for name, tool in TOOLS.items():
        (row,) = re.findall(rf"^\| `{name}` \| (.*?) \|", PAGE, re.MULTILINE)
        assert set(re.findall(r"`(\w+)`", row)) == {field.alias for field in tool.arguments.model_fields.values()}
    files = [json.loads(block.text) for block in blocks_in(PAGE) if block.language == "json"]
    entries = [servers["mobiletester"] for file in files for servers in file.values()]
    assert entries
    for entry in entries:
        name, *flags = [each.replace("${workspaceFolder}", ".") for each in entry["args"]]
        parser = typer.main.get_command(app).commands[name]
        assert entry["command"].endswith("mobiletester") and parser.make_context(name, flags)
