"""Walks the app: makes the moves that a strategy chooses, notes where they lead, and recovers from dead ends."""

import asyncio
import math
from contextlib import suppress

from devices import DeviceError, DeviceTimeoutError, Platform, Role
from mobiletester.agent import SetupError
from mobiletester.runs.explore.available_moves import moves_on
from mobiletester.runs.explore.control_rules import ControlRules
from mobiletester.runs.explore.forms import ends_form
from mobiletester.runs.explore.graph import BACK, SCROLL, Graph, Move, Outcome, Transition, Verb
from mobiletester.runs.explore.move_runner import Attempt, MoveRunner, OutOfActionsError, has_new_toast
from mobiletester.runs.explore.possible_problems import PossibleProblems
from mobiletester.runs.explore.progress import Progress
from mobiletester.runs.explore.start import CleanStart
from mobiletester.runs.explore.states import Entry, State, View
from mobiletester.runs.explore.strategy import Position, Restart, Strategy
from mobiletester.runs.session import DeviceSession

MAX_STATES = 500

_MAX_FAULTS = 5


class Walker:
    def __init__(
        self,
        session: DeviceSession,
        graph: Graph,
        start: CleanStart,
        rules: ControlRules,
        problems: PossibleProblems,
        progress: Progress,
        finish: asyncio.Event,
        *,
        pictures: bool,
    ) -> None:
        self._session, self._graph, self._start = session, graph, start
        self._rules, self._problems, self._progress = rules, problems, progress
        self._runner = MoveRunner(session, graph.states, rules, self._count)
        self._below: set[tuple[State, str]] = set()
        """The controls that came into the tree by scrolling."""
        self._scrolled: set[State] = set()
        self._faults = 0
        self._deadline, self._max_actions = math.inf, math.inf
        self._finish, self._takes_pictures = finish, pictures

    async def walk(self, strategy: Strategy, seconds: float, max_actions: int | None) -> bool:
        """Returns whether the strategy had nothing left to try."""
        position, view = await self._restart()
        self._deadline, self._max_actions = asyncio.get_running_loop().time() + seconds, max_actions or math.inf
        choice = None
        with suppress(OutOfActionsError):
            while len(self._graph.states.all) < MAX_STATES and (choice := strategy.choose(position)):
                if not isinstance(choice, Restart):
                    position, view = await self._move_or_recover(position, view, choice)
                elif position.last:
                    await self._watch(position.last)
                    position, view = await self._restart()
                await asyncio.sleep(0)
        await self._watch(position.last)
        return choice is None

    def _count(self, doing: str, actions: int = 1) -> None:
        done = self._progress.value.actions
        is_late = asyncio.get_running_loop().time() >= self._deadline
        if done and (done + actions > self._max_actions or is_late or self._finish.is_set()):
            raise OutOfActionsError
        self._progress.update(actions=done + actions, doing=doing)

    async def _restart(self) -> tuple[Position, View]:
        self._count("Start the app afresh", self._start.actions)
        await self._start.run()
        view, condition = await self._runner.look()
        if not view or condition.has_failed:
            raise SetupError(f"{self._session.app} cannot be explored: {condition}. Install a build that starts.")
        self._scrolled.clear()
        self._runner.forget_form()
        self._graph.start, self._graph.restart_cost = self._graph.states.place(view), self._start.actions
        return await self._arrive(self._graph.start, view, None), view

    async def _move_or_recover(self, position: Position, view: View, move: Move) -> tuple[Position, View]:
        """A driver may fail at one input. If the device itself is lost, the clean start raises."""
        try:
            return await self._move(position, view, move)
        except DeviceError as error:
            self._faults += 1
            if self._faults > _MAX_FAULTS:
                raise
            self._progress.note(f"The walk started afresh after a fault in {position.state.name}: {error}")
            self._graph.add(Transition(position.state, move, Outcome.NOT_SENT, None, (), position.last))
            return await self._restart()

    async def _move(self, position: Position, view: View, move: Move) -> tuple[Position, View]:
        state = position.state
        attempt = await self._runner.perform(state, view, move, is_below=(state, move.key) in self._below)
        target = self._place(attempt) if attempt.is_running else None
        transition = self._transition(attempt, target, position.last)
        self._graph.add(transition)
        self._problems.after_move(transition, attempt)
        if target:
            arrived = await self._arrive(target, attempt.view, transition)
            if clear := self._filter_to_clear(attempt, view, transition):
                return await self._move(arrived, attempt.view, clear)
            return arrived, attempt.view
        can_go_back = move != BACK and self._session.device.platform is not Platform.IOS
        if attempt.outcome is Outcome.LEFT and can_go_back:
            back = await self._runner.perform(state, attempt.view, BACK, is_below=False)
            if back.is_running and self._graph.states.find(back.view) is state:
                return await self._arrive(state, back.view, position.last, has_opened=False), back.view
        return await self._restart()

    def _place(self, attempt: Attempt) -> State:
        states, state, view = self._graph.states, attempt.state, attempt.view
        # Only scrolling and typing have come before the move's last input.
        if attempt.outcome is not Outcome.NOT_SENT and states.find(attempt.before) is None:
            states.extend(state, attempt.before)
        if attempt.move == SCROLL or attempt.outcome is Outcome.UNCHANGED:
            states.extend(state, view)
            return state
        return states.place(view, Entry(state, state.controls.get(attempt.move.key)))

    def _transition(self, attempt: Attempt, target: State | None, previous: Transition | None) -> Transition:
        state, move, outcome, view = attempt.state, attempt.move, attempt.outcome, attempt.view
        if move == SCROLL and target:
            places = ([(e.label, e.bounds) for e in each.screen.shown] for each in (attempt.before, view))
            outcome = Outcome.UNCHANGED if next(places) == next(places) else Outcome.CHANGED
        news = view.labels - target.labels if target else frozenset()
        is_write = False
        control = state.controls.get(move.key) if move.verb is not Verb.CLEAR else None
        if target and outcome is Outcome.CHANGED and control:
            opens = control.is_row or control.element.role in (Role.TAB, Role.LINK) or not target.labels
            is_write = target is state or move.verb is not Verb.TAP or has_new_toast(attempt.before.screen, view.screen)
            is_write |= bool(news) and not opens and (ends_form(state, control) or self._came_from(target, previous))
            is_write |= any(each.is_write for each in self._graph.tries(state, move))
        writes = previous.writes_after if previous else ()
        steps, labels = tuple(attempt.steps), attempt.before.labels
        return Transition(state, move, outcome, target, steps, previous, labels, view.labels, news, is_write, writes)

    @staticmethod
    def _came_from(state: State, last: Transition | None) -> bool:
        """Whether the walk came from there, as it does to a dialog that closes again."""
        while last and last.source is not state and last.target and last.target.page == last.source.page:
            last = last.previous
        return last is not None and last.source is state

    def _filter_to_clear(self, attempt: Attempt, before: View, transition: Transition) -> Move | None:
        """Text in a search field hides the rows that the walk has yet to try."""
        if not transition.stays or attempt.move.verb not in (Verb.ENTER, Verb.SUBMIT):
            return None
        fields = [each for each in self._rules.allowed(attempt.state, attempt.view).values() if each.is_field]
        has_lost_rows = before.structure.rows - attempt.view.structure.rows
        return (
            Move(Verb.CLEAR, fields[0].key) if has_lost_rows and len(fields) == 1 and fields[0].element.value else None
        )

    async def _arrive(self, state: State, view: View, last: Transition | None, *, has_opened: bool = True) -> Position:
        is_new, has_opened = state not in self._graph.offers, has_opened and not (last and last.stays)
        if last and last.move == SCROLL:
            self._scrolled.add(state)
            self._below |= {(state, key) for key in view.controls if key not in state.controls}
        if has_opened:
            self._runner.forget_form()
        # A screen that the walk comes back to may be scrolled, and Android's tree then lacks its top.
        is_back = last and (last.move == BACK or last.source.page == state.page) and state in last.source.ancestors()
        state.note(view, has_opened=has_opened and not (is_back and view.structure.is_partial))
        offers = self._graph.offers[state]
        first_arrival = offers.setdefault(BACK, last)
        if is_new and (jpeg := await self._screenshot()):
            self._progress.add_picture(state, jpeg)
        await self._rules.consult(state, view, self._screenshot)
        allowed = self._rules.allowed(state, view)
        moves = dict.fromkeys(moves_on(view, allowed, has_avoided=bool(self._rules.avoided[state])))
        for move in moves:
            offers.setdefault(move, first_arrival if (state, move.key) in self._below else last)
        if self._start.shows_account(view.screen):
            own = (each for each in view.controls.values() if each.element.role is Role.BUTTON and not each.group)
            self._graph.risky |= {(state, each.key) for each in own}
        if is_new:
            await self._problems.on_new_state(state, last, self._rules.error_texts.get(state))
        self._progress.draw_map()
        return Position(state, (*moves, *self._out_of_tree(state, view)), view.labels, last)

    def _out_of_tree(self, state: State, view: View) -> list[Move]:
        """The known moves whose controls scrolling may bring back. Android's tree has only what is in view."""
        if not any(each.scrollable for each in view.screen.shown):
            return []
        missing = (move for move in self._graph.offers[state] if move.key and move.key not in view.controls)
        return [
            move
            for move in missing
            if (label := state.controls[move.key].element.label) and "${" not in label and move.verb is not Verb.ENTER
            if (state, move.key) in self._below or (state in self._scrolled and move.key in state.first.controls)
        ]

    async def _watch(self, last: Transition | None) -> None:
        """Wait for a late crash, of which a restart would leave no trace."""
        if (
            last
            and last is self._graph.transitions[-1]
            and (condition := await self._session.condition(watch=True)).has_failed
        ):
            self._problems.on_failure(last, condition)

    async def _screenshot(self) -> bytes | None:
        try:
            return await self._session.screenshot() if self._takes_pictures else None
        except DeviceTimeoutError:
            raise
        except DeviceError:  # The driver takes none, or the screen forbids them.
            return None
