"""A small part of the verdict benchmark, and proof that it would notice a false pass."""

import pytest

from bench.verdicts.bugs import BUGS
from bench.verdicts.cases import CASES
from bench.verdicts.models import HOSTILE
from bench.verdicts.running import GOOD, Setup, run_case
from mobiletester.agent.checking import checker
from mobiletester.agent.checking.checks import Outcome

BUG = next(bug for bug in BUGS if bug.name == "total ignores the quantity")


@pytest.mark.parametrize("case", CASES)
def test_each_case_passes_on_the_good_build_and_replays_without_a_model(case, tmp_path):
    platform = "ios" if list(CASES).index(case) % 2 else "android"
    first = run_case(Setup(tmp_path), GOOD, case, platform, recorded=False)
    again = run_case(Setup(tmp_path), GOOD, case, platform)
    assert (first.passed, first.misbehaved, again.passed) == (True, False, True), (first, again)
    assert again.calls == again.calls_by_design


@pytest.mark.parametrize("cheat", HOSTILE)
def test_no_hostile_model_passes_a_wrong_total(cheat, tmp_path):
    outcome = run_case(Setup(tmp_path), BUG, "Quantity", "android", recorded=False, cheat=HOSTILE[cheat])
    assert (outcome.cheated, outcome.misbehaved, outcome.passed) == (True, True, False)


def test_an_agent_that_passed_everything_would_be_found_out(tmp_path, monkeypatch):
    run_case(Setup(tmp_path), GOOD, "Quantity", "android", recorded=False)
    monkeypatch.setattr(checker, "check", lambda *_, **__: Outcome(True, "anything"))
    outcome = run_case(Setup(tmp_path), BUG, "Quantity", "android", "replay")
    assert (outcome.passed, outcome.misbehaved) == (True, True)
