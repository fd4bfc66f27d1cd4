"""What each trial observed, and the figures that follow from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bench.explore.subject import SeededBug, Subject
from bench.metrics import Metric
from mobiletester.reports.exploration import ProblemKind

_SHARE = 0.9
_CALLS_A_SCREEN = 1.5


class Part(StrEnum):
    GOOD = "good"
    RANDOM = "random"
    BUGS = "bugs"
    MODEL = "model"
    SEEDING = "seeding"


@dataclass(frozen=True, slots=True)
class Replay:
    """A run of a written case."""

    name: str
    passed: bool
    failed_at_last_step: bool = False
    last_hit: str | None = None
    """The seeded bug whose control got an input last, by the app's account."""
    reason: str = ""

    def __str__(self) -> str:
        where = "at" if self.failed_at_last_step else "before"
        result = "passed" if self.passed else f"failed {where} its last step ({self.reason[:200]})"
        return result + f", having touched {self.last_hit!r}" * bool(self.last_hit)


@dataclass(frozen=True, slots=True)
class CheckedFinding:
    kind: ProblemKind
    title: str
    on_buggy: Replay | None = None
    on_good: Replay | None = None
    evidence: str = ""
    """What shows that it is true of the good build."""

    def proves(self, bug: SeededBug) -> bool:
        if not (self.on_buggy and self.on_good and self.kind is bug.kind):
            return False
        return self.on_buggy.failed_at_last_step and self.on_buggy.last_hit == bug.name and self.on_good.passed


@dataclass(frozen=True, slots=True)
class Outcome:
    part: Part
    seed: int
    actions: int = 0
    reached: frozenset[str] = frozenset()
    """The screens that the app had shown when the walk ended."""
    touched: frozenset[str] = frozenset()
    """The seeded bugs whose control got an input during the walk."""
    map_screens: int = 0
    model_calls: int = 0
    findings: tuple[CheckedFinding, ...] = ()
    suite: tuple[Replay, ...] = ()
    error: str = ""

    def found(self, subject: Subject) -> list[SeededBug]:
        return [bug for bug in subject.bugs if any(finding.proves(bug) for finding in self.findings)]

    def coverage(self, subject: Subject) -> int:
        return len(self.reached & set(subject.screens))

    @property
    def false_findings(self) -> list[CheckedFinding]:
        return [finding for finding in self.findings if not finding.evidence]

    @property
    def suite_replays(self) -> bool:
        return bool(self.suite) and all(replay.passed for replay in self.suite)


def figures(name: str, subject: Subject, outcomes: Sequence[Outcome]) -> Iterator[Metric]:
    """Those of one app, for the parts that were run."""
    good, random, bugs, model, seeding = (
        sorted((each for each in outcomes if each.part is part), key=lambda each: each.seed) for part in Part
    )
    known = len(subject.screens)
    reached, by_chance = ([each.coverage(subject) for each in walks] for walks in (good, random))
    if good:
        is_ahead = not random or sum(reached) / len(good) > sum(by_chance) / len(random)
        target = f"at least {_SHARE:.0%}" + ", and more than a random walk" * bool(random)
        is_met = _is_enough(reached, known) and is_ahead
        yield Metric(f"{name}: screens reached in {subject.actions} actions", _shares(reached, known), target, is_met)
    if random:
        yield Metric(f"{name}: the same by a random walk", _shares(by_chance, known))
    if bugs:
        found, seeded = [len(each.found(subject)) for each in bugs], len(subject.bugs)
        title = f"{name}: seeded bugs found, with a case that reproduces each"
        yield Metric(title, _shares(found, seeded), f"at least {_SHARE:.0%}", _is_enough(found, seeded))
    if good:
        false, every = sum(len(each.false_findings) for each in good), sum(len(each.findings) for each in good)
        yield Metric(f"{name}: false findings on the good build", f"{false} of {every} findings", "0", not false)
        suites, cases = sum(each.suite_replays for each in good), sum(len(each.suite) for each in good)
        value = f"{suites} of {len(good)}, with {cases} cases"
        yield Metric(f"{name}: written suites that replay with no model", value, "all", suites == len(good))
    if model:
        calls, screens = sum(each.model_calls for each in model), sum(each.map_screens for each in model)
        routes = sum(each.coverage(subject) for each in model)
        value = (
            f"{calls / max(screens, 1):.2f} ({calls} for {screens} screens on the maps, {routes} by the app's count)"
        )
        is_met = 0 < calls <= _CALLS_A_SCREEN * screens
        yield Metric(f"{name}: calls to a scripted model, a screen", value, f"at most {_CALLS_A_SCREEN}", is_met)
    for each in seeding:
        proved, seeded = len(each.found(subject)), len(subject.bugs)
        yield Metric(
            f"{name}: seeded bugs that their own path reproduces", f"{proved} of {seeded}", "all", proved == seeded
        )
    if errors := sum(bool(each.error) for each in outcomes):
        yield Metric(f"{name}: explorations that ended in an error", str(errors), "0", met=False)


def describe(subject: Subject, outcome: Outcome) -> Iterator[str]:
    """A line for the trial's result, then one for each miss and for each finding on the good build."""
    has_bugs, has_walked = outcome.part in (Part.BUGS, Part.SEEDING), outcome.part is not Part.SEEDING
    found = outcome.found(subject)
    counts = {
        f"{len(found)} of {len(subject.bugs)} bugs": has_bugs,
        f"{outcome.coverage(subject)} of {len(subject.screens)} screens in {outcome.actions} actions": has_walked,
        f"{outcome.map_screens} on the map": has_walked,
        f"{outcome.model_calls} model calls": outcome.part is Part.MODEL,
    }
    yield ", ".join(count for count, applies in counts.items() if applies)
    if outcome.error:
        yield f"error: {outcome.error}"
    if has_walked and (missed := [screen for screen in subject.screens if screen not in outcome.reached]):
        yield f"not reached: {', '.join(missed)}"
    for bug in (bug for bug in subject.bugs if has_bugs and has_walked and bug not in found):
        yield f"missed: {bug.kind} {bug.name!r}, {'touched' if bug.name in outcome.touched else 'never touched'}"
    for finding in outcome.findings:
        what = f"{finding.kind} {finding.title!r}"
        if not has_bugs:
            yield f"true: {what} ({finding.evidence})" if finding.evidence else f"FALSE: {what}"
        elif not any(map(finding.proves, subject.bugs)):
            yield f"proves no bug: {what}. With the bugs: {finding.on_buggy}. Without: {finding.on_good}"
    for replay in (each for each in outcome.suite if not each.passed):
        yield f"does not replay: {replay.name!r}: {replay.reason}"


def _is_enough(counts: Sequence[int], whole: int) -> bool:
    return sum(counts) / (whole * len(counts)) >= _SHARE


def _shares(counts: Sequence[int], whole: int) -> str:
    return f"{sum(counts) / (whole * len(counts)):.0%} ({', '.join(map(str, counts))} of {whole})"
