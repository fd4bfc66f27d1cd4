"""Turns a possible problem into a finding, if a short case reproduces it from a clean start."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from mobiletester.accessibility.audit import box_of
from mobiletester.agent import FailureKind, needs_model
from mobiletester.reports.exploration import ExplorationFinding, ProblemKind
from mobiletester.runs.case_export import PassedStep
from mobiletester.runs.explore.counterexamples import StepWriter, counterexamples, tap_expecting_effect
from mobiletester.runs.explore.graph import Graph, Transition, Verb
from mobiletester.runs.explore.possible_problems import DeadControl, ErrorScreen, Failure, Inaccessible, PossibleProblem
from mobiletester.runs.explore.progress import Progress
from mobiletester.runs.explore.replays import Replay, Replayer, steps_of
from mobiletester.runs.explore.routes import Route, Routes
from mobiletester.runs.explore.shortening import shorten
from mobiletester.runs.explore.states import State
from mobiletester.runs.explore.texts import masked, one_line

_ROUTES = 6
_SHORTENING_RUNS = 10
_ERRORS_A_SCREEN = 10
_VERBS = {
    ProblemKind.CRASH: "crashes",
    ProblemKind.ANR: "stops responding",
    ProblemKind.ERROR_SCREEN: "shows an error screen",
}


@dataclass(frozen=True, slots=True)
class _Claim:
    """What a case must do to prove a problem."""

    name: str
    """Says what holds once the problem is fixed."""
    last: Transition | None
    ending: Callable[[Route], list[PassedStep]]
    """Gives the case's steps for a route that ends with `last`."""
    is_proved: Callable[[Replay], bool]
    pass_refutes: bool = False
    """Whether a case that passes settles it. Otherwise the problem may need more of what the walk did."""
    audit: bool = False


class Reproducer:
    def __init__(
        self, graph: Graph, routes: Routes, replayer: Replayer, writer: StepWriter, progress: Progress
    ) -> None:
        self._graph, self._routes, self._replayer = graph, routes, replayer
        self._writer, self._progress = writer, progress

    async def confirm(self, problem: PossibleProblem) -> None:
        match problem:
            case Failure():
                await self._confirm_failure(problem)
            case DeadControl():
                await self._confirm_dead(problem)
            case ErrorScreen():
                await self._confirm_error_screen(problem)
            case Inaccessible():
                await self._confirm_inaccessible(problem)

    async def _confirm_failure(self, problem: Failure) -> None:
        cause, first = masked(str(problem.condition)), problem.transition

        def is_proved(replay: Replay) -> bool:
            row = replay.last_failure
            return bool(row and row.failure is FailureKind.CRASH and cause in masked(row.reason))

        # A crash may come a moment after its input, and so be noticed by the next.
        for last in filter(None, (first, first.previous)):
            after = f"after {_doing(last)} in {last.source.name}"
            if replay := await self._prove(_Claim(f"The app keeps working {after}", last, steps_of, is_proved)):
                detail = problem.condition.log or problem.condition.cause
                self._report(problem.kind, f"The app {_VERBS[problem.kind]} {after}", detail, last, replay)
                return
        self._progress.note(
            f"Once, after {_doing(first)} in {first.source.name}, {problem.condition}. "
            "No case reproduced that from a clean start, so it is not among the findings."
        )

    async def _confirm_dead(self, problem: DeadControl) -> None:
        last, control = problem.transition, problem.control
        tap = tap_expecting_effect(control, problem.view.screen, self._writer)

        def is_proved(replay: Replay) -> bool:
            return bool(replay.last_failure and replay.last_failure.failure is FailureKind.NO_EFFECT)

        name = f"{control} in {last.source.name}"
        claim = _Claim(f"{name} has an effect", last, lambda route: [*steps_of(route)[:-1], tap], is_proved, True)
        if not (replay := await self._prove(claim)):
            return
        for steps in counterexamples(problem, list(replay.steps), self._graph, self._routes, self._writer):
            if not any(needs_model(each.recorded) for each in steps) and (await self._run(claim, steps)).has_passed:
                return
        detail = "A tap changed neither the screen's elements nor its picture."
        self._report(ProblemKind.DEAD_CONTROL, f"{name} does nothing", detail, last, replay)

    async def _confirm_error_screen(self, problem: ErrorScreen) -> None:
        text = one_line(problem.text.split('"')[0].splitlines()[0], 200).removesuffix("…")
        check, last = PassedStep(f'Verify "{text}" is not visible'), problem.arrival

        def is_proved(replay: Replay) -> bool:
            row = replay.last_failure
            return bool(row and row.failure is FailureKind.OTHER and row.evidence.findings)

        after = f"after {_doing(last)} in {last.source.name}" if last else "at the start"
        claim = _Claim(f"No error is shown {after}", last, lambda route: [*steps_of(route), check], is_proved)
        if text and (replay := await self._prove(claim)):
            title = f"The app shows an error screen {after}"
            self._report(ProblemKind.ERROR_SCREEN, title, problem.text, problem.state, replay)

    async def _confirm_inaccessible(self, problem: Inaccessible) -> None:
        check, state = PassedStep("The screen has no accessibility errors"), problem.state

        def met(replay: Replay) -> set[str]:
            return {each.id for each in replay.run.accessibility} & {each.id for each in problem.errors}

        def is_proved(replay: Replay) -> bool:
            row = replay.last_failure
            return bool(row and row.failure is FailureKind.OTHER and met(replay))

        name = f"{state.name} has no accessibility errors"
        claim = _Claim(name, problem.arrival, lambda route: [*steps_of(route), check], is_proved, audit=True)
        if not (replay := await self._prove(claim)):
            return
        errors = [each for each in problem.errors if each.id in met(replay)]
        self._replayer.keep(replay)
        case = self._progress.add_case("findings", replay)
        findings = (
            ExplorationFinding(
                kind=ProblemKind.ACCESSIBILITY,
                title=f"The {each.element} breaks the rule {each.rule}",
                detail=f"{each.message} ({each.id})",
                rule=each.rule,
                screen=state.id,
                box=each.boxes[0],
                case=case,
            )
            for each in errors[:_ERRORS_A_SCREEN]
        )
        self._progress.update(findings=(*self._progress.value.findings, *findings))
        if len(errors) > _ERRORS_A_SCREEN:
            self._progress.note(
                f"{state.name} has {len(errors)} accessibility errors. Run {case.run_id} lists them all."
            )

    async def _prove(self, claim: _Claim) -> Replay | None:
        """Try the routes to the problem, from the shortest."""
        routes, last, tried = self._routes, claim.last, set[tuple[str, ...]]()
        while len(tried) < _ROUTES and (route := routes.through(last) if last else ()) is not None:
            steps = claim.ending(route)
            failed_move = last
            if (texts := tuple(each.text for each in steps)) not in tried:
                tried.add(texts)
                replay = await self._run(claim, steps)
                if claim.is_proved(replay):
                    return (
                        await self._shortened(claim, route, replay) if last and routes.is_unshortened(last) else replay
                    )
                if replay.has_passed and claim.pass_refutes:
                    return None
                failed_move = transition_at(route, replay.failed_at) or last
            if not failed_move or not last or not (routes.reject(failed_move) or routes.reject(last)):
                break
        return None

    async def _shortened(self, claim: _Claim, route: Route, replay: Replay) -> Replay:
        async def still_fails(part: list[Transition]) -> bool:
            nonlocal replay
            candidate = await self._run(claim, claim.ending((*part, route[-1])))
            replay = candidate if claim.is_proved(candidate) else replay
            return replay is candidate

        await shorten(route[:-1], still_fails, _SHORTENING_RUNS)
        return replay

    def _run(self, claim: _Claim, steps: Sequence[PassedStep]) -> Awaitable[Replay]:
        return self._replayer.run(claim.name, claim.name, "finding", steps, audit=claim.audit)

    def _report(self, kind: ProblemKind, title: str, detail: str, where: Transition | State, replay: Replay) -> None:
        state = where.source if isinstance(where, Transition) else where
        control = state.first.controls.get(where.move.key) if isinstance(where, Transition) else None
        box = box_of(control.element.visible, state.first.screen.bounds) if control and control.element.shown else None
        self._replayer.keep(replay)
        case = self._progress.add_case("findings", replay)
        finding = ExplorationFinding(kind=kind, title=title, detail=detail, screen=state.id, box=box, case=case)
        self._progress.update(findings=(*self._progress.value.findings, finding))


def transition_at(route: Route, index: int | None) -> Transition | None:
    """The move that has the route's step of this index."""
    owners = [transition for transition in route for _ in transition.steps]
    return owners[index] if index is not None and index < len(owners) else None


def _doing(transition: Transition) -> str:
    if transition.control and transition.move.verb in (Verb.TAP, Verb.SUBMIT):
        return f"a tap on {transition.control}"
    return {Verb.BACK: "Back", Verb.SCROLL: "scrolling"}.get(transition.move.verb, "typing")
