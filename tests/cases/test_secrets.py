import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mobiletester.cases.case import Case, parse_case
from mobiletester.cases.secrets import Secrets, names_in

PASSWORD = 'Pä ss"&w0rd'
SECRETS = Secrets({"password": PASSWORD, "CARD": "4111111111111111", "PIN": "4111", "EMPTY": ""})


def undefined(*steps, **variables):
    return SECRETS.undefined(parse_case({"goal": "A", "packageName": "a.b", "steps": steps, "variables": variables}))


def test_only_prefixed_variables_of_the_environment_are_secrets():
    secrets = Secrets.from_environment({"MOBILETESTER_SECRET_Pin": "12", "HOME": "/home", "MOBILETESTER_TOKEN": "t"})
    assert (len(secrets), secrets.reveal("pin"), "HOME" in secrets) == (1, "12", False)


def test_printing_secrets_shows_only_their_names():
    assert str(SECRETS) == repr(SECRETS) == "Secrets(PASSWORD, CARD, PIN, EMPTY)"


@pytest.mark.parametrize("spell", [str, str.upper, quote, quote_plus, lambda value: json.dumps(value)[1:-1]])
def test_a_secret_is_redacted_as_an_app_or_a_log_may_spell_it(spell):
    assert SECRETS.redact(f"got {spell(PASSWORD)}.") == "got ${PASSWORD}."


@pytest.mark.parametrize("shown", ["4111111111111111", "4111 1111 1111 1111", "4111-1111-1111-1111"])
def test_a_grouped_secret_that_holds_another_is_redacted_whole(shown):
    assert SECRETS.redact(f"{shown} / 4111") == "${CARD} / ${PIN}"


def test_text_without_a_secret_is_unchanged():
    assert SECRETS.redact("Tap Pay") == Secrets().redact("Tap Pay") == Secrets().redact_exact("Tap Pay") == "Tap Pay"


def test_text_to_be_typed_loses_only_the_very_value():
    assert SECRETS.redact_exact(f"{PASSWORD} {PASSWORD.upper()}") == f"${{PASSWORD}} {PASSWORD.upper()}"


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.text("pas1 .*\\(", min_size=1), st.text("pas1 ."), st.text("pas1 ."))
def test_redacting_leaves_no_secret_and_twice_is_the_same_as_once(value, before, after):
    secrets = Secrets({"PASS": value})
    once = secrets.redact(before + value + after)
    assert all(value not in part for part in once.split("${PASS}"))
    assert secrets.redact(once) == once


def test_an_escaped_placeholder_names_nothing():
    assert names_in(r"${a} \${b} $c ${1} ${step3.total}") == ["a", "step3.total"]


def test_variables_and_secrets_define_names_and_nothing_else_does():
    assert undefined("Type ${user} ${Password} ${HOME}", r"Type ${HOME} \${x}", user="${PIN} ${gone}") == [
        "gone",
        "HOME",
    ]


def test_what_an_earlier_step_saw_needs_no_definition():
    case = Case(goal="g", package_name="a.b", steps=("Type ${step1.total} into Sum", "Type ${step2} into ${steps}"))
    assert Secrets().undefined(case) == ["steps"]


@pytest.mark.parametrize("spelled", ["%C3%A9%2Fa%20%26%20%22b", "é/a &amp; &quot;b", 'é/a & \\"b'])
def test_a_secret_is_redacted_in_every_kind_of_escape(spelled):
    assert Secrets({"PIN": 'é/a & "b'}).redact(f"<{spelled}>") == "<${PIN}>"


def test_a_remembered_name_is_defined_from_its_step_on():
    assert undefined("Remember the total as ${total}", "Verify ${total} is shown") == []
    assert undefined("Verify ${total} is shown", "Remember the total as ${total}") == ["total"]
    assert undefined("Sign in as ${user}") == ["user"]
