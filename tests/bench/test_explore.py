from dataclasses import replace

import pytest

from bench.explore.scoring import CheckedFinding, Outcome, Part, Replay, describe, figures
from bench.explore.subject import SeededBug, Subject
from mobiletester.reports.exploration import ProblemKind

BUG = SeededBug("cart: Apply", ProblemKind.CRASH, ())
SCREENS = tuple("abcdefghij")
SUBJECT = Subject("com.example.shop", 100, SCREENS, (BUG,), start=None)
PASSED = Replay("Open the cart", passed=True)
FAILED = Replay("Apply crashes", passed=False, failed_at_last_step=True, last_hit=BUG.name, reason="It crashed")
FINDING = CheckedFinding(ProblemKind.CRASH, "Apply crashes", FAILED, PASSED)
GOOD = Outcome(Part.GOOD, 1, reached=frozenset(SCREENS[:9]), suite=(PASSED,))


def missed(*outcomes):
    return [figure.name for figure in figures("shop", SUBJECT, outcomes) if not figure.met]


def test_results_at_their_targets_miss_nothing():
    random = Outcome(Part.RANDOM, 1, reached=frozenset(SCREENS[:8]))
    model = Outcome(Part.MODEL, 1, map_screens=10, model_calls=15)
    assert missed(GOOD, random, model, Outcome(Part.BUGS, 1, findings=(FINDING,))) == []


@pytest.mark.parametrize(
    "change",
    [
        {"kind": ProblemKind.DEAD_CONTROL},
        {"on_buggy": replace(FAILED, failed_at_last_step=False)},
        {"on_buggy": replace(FAILED, last_hit="cart: Remove")},
        {"on_good": FAILED},
        {"on_good": None},
    ],
)
def test_bug_counts_only_with_its_kind_and_a_case_that_fails_on_it_alone(change):
    outcome = Outcome(Part.BUGS, 1, touched=frozenset([BUG.name]), findings=(replace(FINDING, **change),))
    assert missed(outcome) == ["shop: seeded bugs found, with a case that reproduces each"]
    assert "missed: crash 'cart: Apply', touched" in describe(SUBJECT, outcome)


def test_two_findings_for_one_bug_count_once():
    assert Outcome(Part.BUGS, 1, findings=(FINDING, FINDING)).found(SUBJECT) == [BUG]


@pytest.mark.parametrize(
    ("outcomes", "figure"),
    [
        ([replace(GOOD, reached=frozenset([*SCREENS[:8], "unknown", "routes"]))], "screens reached"),
        ([GOOD, replace(GOOD, part=Part.RANDOM)], "screens reached"),
        ([replace(GOOD, findings=(FINDING,))], "false findings"),
        ([GOOD, replace(GOOD, seed=2, suite=(PASSED, FAILED))], "written suites"),
        ([replace(GOOD, suite=())], "written suites"),
        ([Outcome(Part.MODEL, 1, map_screens=10, model_calls=16)], "calls to a scripted model"),
        ([Outcome(Part.MODEL, 1, map_screens=10)], "calls to a scripted model"),
        ([replace(GOOD, error="The device is gone")], "ended in an error"),
    ],
)
def test_each_shortfall_misses_its_own_figure(outcomes, figure):
    (name,) = missed(*outcomes)
    assert figure in name


def test_true_finding_is_printed_with_its_evidence():
    outcome = replace(GOOD, findings=(replace(FINDING, evidence="the source says so"),))
    assert missed(outcome) == []
    assert "true: crash 'Apply crashes' (the source says so)" in describe(SUBJECT, outcome)
