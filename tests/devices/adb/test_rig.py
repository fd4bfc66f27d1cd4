"""The stand-in against programs that were not written with it in mind."""

import subprocess

import adbutils
import pytest
import uiautomator2

from tests.devices.conformance.probe import APP
from tests.rig.android.automator import JAR
from tests.rig.android.server import wait_until
from tests.rig.android.shell import Shell
from tests.rig.programs import require_program

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "script",
    [
        r"""show a  'b c' "d e"f '' g\ h 'it'"'"'s'""",
        r"""show $HOME "$HOME" '$HOME' $NONE "$NONE" ${HOME}x 5$ \$HOME""",
        r"""show "a\nb" "a\"b" "a\\b" a\nb""",
        "show a;show b\nshow c && show d || show e # show f",
        'show $(show a b) "`show c`" x#y',
        "A='x y'; show $A \"$A\"; show $?",
    ],
)
def test_the_stand_in_splits_words_as_a_real_shell_does(script):
    definition = 'show() { for word; do printf "<%s> " "$word"; done; echo .; }\n'
    real = subprocess.run([require_program("sh"), "-c", definition + script], env={"HOME": "/"}, capture_output=True)
    output = bytearray()
    shell = Shell(lambda process: "".join(f"<{word}> " for word in process.argv[1:]) + ".", {}, None)
    shell.run(script, output.extend)
    assert output == real.stdout


@pytest.fixture
def adb(phone):
    assert phone.server.answers()  # Otherwise the stock client would start the default server.
    return adbutils.AdbClient("127.0.0.1", phone.server.port).device(phone.serial)


def test_an_injected_command_shows_in_the_journal(phone, adb):
    adb.shell("pm path a'b; injected 'c; injected $(also)")
    assert [words[0] for words in phone.journal] == ["pm", "also", "injected"]


def test_the_stream_of_a_server_that_is_killed_ends(phone, adb):
    phone.files[JAR] = b"PK"
    with adb.open_shell(f"CLASSPATH={JAR} app_process / com.wetest.uia2.Main") as stream:
        wait_until(lambda: phone.ports)
        phone.automator.kill()
        assert stream.read_until_close().endswith("Killed\n")


def test_the_stock_dump_fails_quietly_on_a_screen_that_is_never_idle(phone, adb):
    adb.shell("uiautomator dump")
    old = adb.sync.read_bytes("/sdcard/window_dump.xml")
    phone.handset.launch(APP)
    phone.never_idle = True
    result = adb.shell2("uiautomator dump", v2=True)
    assert (result.returncode, result.output.strip()) == (0, "ERROR: could not get idle state.")
    assert adb.sync.read_bytes("/sdcard/window_dump.xml") == old


def test_the_stock_client_works_on_it_and_shows_the_faults_that_the_driver_avoids(phone, adb):
    phone.handset.launch(APP)
    app, stock = phone.handset.apps[APP], uiautomator2.connect(adb)
    try:
        stock.click(*phone.handset.locate("Pay").centre)
        assert app.events == ["paid"]
        app.go("deep")
        assert "Deepest" not in stock.dump_hierarchy()
        app.go("form")
        app.focus("Name")
        stock.jsonrpc.setText(uiautomator2.Selector(focused=True), "🙂")
        assert app.entries == {"Name": "🙂"}
        assert 'text=".."' in stock.dump_hierarchy()
    finally:
        stock.stop_uiautomator()
