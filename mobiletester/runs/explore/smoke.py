"""Writes the smoke suite: a few short cases that reach and check each screen."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from mobiletester.runs.case_export import PassedStep
from mobiletester.runs.explore.graph import Graph, Transition
from mobiletester.runs.explore.progress import Progress
from mobiletester.runs.explore.replays import Replayer
from mobiletester.runs.explore.routes import Route, Routes
from mobiletester.runs.explore.screen_checks import check_for
from mobiletester.runs.explore.states import State

_LONGEST_TOUR = 9
"""A case goes on to further screens until it has this many moves."""
_LONGEST_HOP = 2
_TRIES = 5
_NAMED = 3


@dataclass(slots=True)
class _Draft:
    steps: list[PassedStep] = field(default_factory=list)
    owners: list[Transition | None] = field(default_factory=list)
    """For each step, the move that it makes or checks."""
    route: list[Transition] = field(default_factory=list)
    checked: list[State] = field(default_factory=list)


class SmokeWriter:
    def __init__(
        self, graph: Graph, routes: Routes, replayer: Replayer, progress: Progress, typed: Collection[str]
    ) -> None:
        self._graph, self._routes, self._replayer, self._progress, self._typed = (
            graph,
            routes,
            replayer,
            progress,
            typed,
        )
        self._pending = list(graph.states.all)
        self._reasons: dict[State, str] = {}
        self._failures = Counter[State]()
        self._bad_hops: set[Transition] = set()

    async def write(self, announce: Callable[[str], None], skipped: Collection[State]) -> None:
        """`skipped` are the error screens, which a suite should not expect."""
        for state in list(self._pending):
            if state.is_of_system or state in skipped:
                self._leave_out(state, "it is the system's" if state.is_of_system else "it shows an error")
        while goal := self._next_goal():
            state, route = goal
            draft = self._draft(route)
            if state not in draft.checked:
                self._leave_out(state, "no fixed text tells it from the screen before it")
                continue
            self._extend(draft)
            names = _listed([each.name for each in draft.checked])
            announce(f"Replay the case for {names}")
            replay = await self._replayer.run(
                f"Open {names}",
                f"Each of these screens opens: {', '.join(each.name for each in draft.checked)}",
                "smoke",
                draft.steps,
            )
            if replay.has_passed:
                self._replayer.keep(replay)
                case = self._progress.add_case("smoke", replay, tuple(each.id for each in draft.checked))
                self._pending = [each for each in self._pending if each not in draft.checked]
                self._progress.update(suite=(*self._progress.value.suite, case))
                self._note_data(case.file, draft.route)
            else:
                failed_move = None if replay.failed_at is None else draft.owners[replay.failed_at]
                self._learn(state, route, failed_move, replay.run.reason)

    def note_left_out(self) -> None:
        for state in self._graph.states.all:
            if state in self._pending or state in self._reasons:
                reason = self._reasons.get(state, "the exploration ended before its case was replayed")
                self._progress.note(f"The smoke suite leaves out {state.name}: {reason.rstrip('.')}.")

    def _note_data(self, file: str, route: list[Transition]) -> None:
        controls = (each.control for each in route)
        if rows := dict.fromkeys(str(each) for each in controls if each and each.is_row and each.has_figures):
            self._progress.note(f"{file} fails if the app's data no longer has {' and '.join(rows)}.")

    def _next_goal(self) -> tuple[State, Route] | None:
        """The screen with the longest route, since its case checks those on the way too."""
        routes = {state: self._routes.to(state) for state in self._pending}
        for state in [state for state, route in routes.items() if route is None]:
            self._leave_out(state, "no steps that are safe and need no model reach it from a clean start")
        found = [(state, route) for state, route in routes.items() if route is not None]
        return max(found, key=lambda each: len(each[1]), default=None)

    def _draft(self, route: Route) -> _Draft:
        draft = _Draft()
        if start := route[0].source if route else self._graph.start:
            self._check(draft, start, None)
        for transition in route:
            self._add(draft, transition)
        return draft

    def _extend(self, draft: _Draft) -> None:
        """Go on to the screens that are close by, as long as no data has changed what the moves do."""
        while draft.route and (here := draft.route[-1].target) and not any(each.is_write for each in draft.route):
            paths = self._routes.paths_from(here)
            hops = [paths[each].edges for each in self._pending if each in paths and each not in draft.checked]
            hops = [hop for hop in hops if 0 < len(hop) <= min(_LONGEST_HOP, _LONGEST_TOUR - len(draft.route))]
            if not (hop := min(filter(self._is_plain, hops), key=len, default=None)):
                return
            for transition in hop:
                self._add(draft, transition)

    def _is_plain(self, hop: Route) -> bool:
        last = hop[-1]
        has_check = last.target and check_for(last.target, last, self._graph.states.all, self._typed)
        return bool(has_check) and not any(
            e.is_write or e in self._bad_hops or self._routes.needs_write(e) for e in hop
        )

    def _add(self, draft: _Draft, transition: Transition) -> None:
        # A tab may be tapped on another screen than the one on which the walk tapped it.
        previous = draft.route[-1] if draft.route else None
        arrival = transition
        if previous and previous.target and previous.target is not transition.source:
            arrival = replace(transition, source=previous.target, labels=previous.result)
        draft.route.append(transition)
        draft.steps += transition.steps
        draft.owners += [transition] * len(transition.steps)
        if arrival.target and not arrival.stays:
            self._check(draft, arrival.target, arrival)

    def _check(self, draft: _Draft, state: State, arrival: Transition | None) -> None:
        is_wanted = state in self._pending and state not in draft.checked
        if is_wanted and (check := check_for(state, arrival, self._graph.states.all, self._typed)):
            draft.steps.append(check)
            draft.owners.append(draft.route[-1] if draft.route else None)
            draft.checked.append(state)

    def _learn(self, state: State, route: Route, failed_move: Transition | None, reason: str) -> None:
        if failed_move and route.count(failed_move) > 1:  # The route came back to a screen by a way that did not hold.
            failed_move = route[-1]
        if failed_move and failed_move not in route and failed_move not in self._bad_hops:
            self._bad_hops.add(failed_move)
            return
        unreached = next(
            each for each in (failed_move.target if failed_move else self._graph.start, state) if each in self._pending
        )
        self._failures[unreached] += 1
        has_other = failed_move and (self._routes.reject(failed_move) or self._routes.reject(route[-1]))
        if not has_other or self._failures[unreached] >= _TRIES:
            self._leave_out(unreached, f"its case did not replay. {reason}")

    def _leave_out(self, state: State, reason: str) -> None:
        self._pending.remove(state)
        self._reasons[state] = reason


def _listed(names: list[str]) -> str:
    """The last one says where a long case goes."""
    if len(names) > _NAMED:
        return f"{names[-1]} and {len(names) - 1} screens on the way"
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
