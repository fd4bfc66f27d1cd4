"""Tests assertions on the live screen until they hold or time out."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from devices import Element
from mobiletester.agent import waits
from mobiletester.agent.assertions.assertion import Assertion, Outcome
from mobiletester.agent.assertions.clipboard import Clipboard
from mobiletester.agent.assertions.inspection import InspectingAssertion
from mobiletester.agent.assertions.lists import long_list, read_list
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.witness import PixelWitness
from mobiletester.agent.context import StepContext
from mobiletester.agent.screen.state import screen_fingerprint
from mobiletester.agent.screen.text import masked
from mobiletester.agent.steps.step import Part


@dataclass(frozen=True, slots=True)
class Evaluation:
    """The results of all of a check's assertions on the same screen."""

    observation: Observation
    assertions: Sequence[Assertion]
    """The assertions, with their placeholders filled."""
    outcomes: Sequence[Outcome]

    @property
    def holds(self) -> bool:
        return all(outcome.holds for outcome in self.outcomes)

    @property
    def is_lost(self) -> bool:
        """Whether it fails only because selectors find nothing."""
        return not self.holds and all(outcome.holds or outcome.lost for outcome in self.outcomes)

    @property
    def elements(self) -> list[Element]:
        return [element for outcome in self.outcomes for element in outcome.elements]

    @property
    def pairs(self) -> list[tuple[Assertion, Outcome]]:
        return list(zip(self.assertions, self.outcomes, strict=True))

    @property
    def rests_on_pixels(self) -> bool:
        return any(element.from_pixels for element in self.elements)

    @property
    def failure(self) -> str:
        pairs = self.pairs
        return "; ".join(f"expected that {each}, but {outcome.seen}" for each, outcome in pairs if not outcome.holds)


class AssertionPoller:
    """Polls the assertions of one part of a step."""

    def __init__(self, context: StepContext, part: Part) -> None:
        self._context, self._session, self._part = context, context.session, part
        self._whole_lists: dict[Hashable, Observation] = {}
        self._clipboard: str | None = None
        self._inspected: dict[Assertion, Outcome] = {}
        self.witness = PixelWitness(context, part)

    @property
    def bound(self) -> float | None:
        """The deadline that the step sets, as in "within 2 seconds"."""
        return self._part.within and self._session.bound_from + self._part.within

    def current(self) -> Observation:
        observation = Observation.of(self._session, brief=self._part.brief, clipboard=self._clipboard)
        invisible, never_drawn = self.witness.invisible, self.witness.never_drawn
        return (
            replace(observation, invisible=invisible, never_drawn=never_drawn)
            if invisible or never_drawn
            else observation
        )

    async def read_clipboard(self) -> None:
        """Make the clipboard's present text part of each observation."""
        self._clipboard = await self._session.read_clipboard()

    def test(self, assertions: Sequence[Assertion], observation: Observation) -> Evaluation:
        filled = [each.reworded(self._context.variables.as_shown) for each in assertions]
        return Evaluation(observation, filled, [self._outcome(each, observation) for each in filled])

    def _outcome(self, assertion: Assertion, observation: Observation) -> Outcome:
        is_inspected = isinstance(assertion, InspectingAssertion) and assertion in self._inspected
        return self._inspected[assertion] if is_inspected else assertion.evaluate(observation)

    async def _inspect(self, assertions: Sequence[Assertion]) -> bool:
        """Returns whether any assertion inspects. Its outcome may change while the tree stays the same."""
        inspecting = [each for each in assertions if isinstance(each, InspectingAssertion)]
        for assertion in (each.reworded(self._context.variables.as_shown) for each in inspecting):
            self._inspected[assertion] = await assertion.inspect(self._context, self.current())
        return bool(inspecting)

    async def test_whole(self, assertions: Sequence[Assertion], observation: Observation) -> Evaluation:
        """Like `test`, but first reads the whole of a list that they test, once for each state of the screen."""
        evaluation = self.test(assertions, observation)
        if not (long := long_list(evaluation.assertions, observation)):
            return evaluation
        key = screen_fingerprint(observation.screen), long.element.path
        if key not in self._whole_lists:
            if screen_fingerprint(self._session.screen) != key[0]:
                return self.test(assertions, replace(observation, cut_short="the list changed before it was read"))
            whole = await read_list(self._session, long, observation)
            self._whole_lists[key] = self._whole_lists[screen_fingerprint(self._session.screen), key[1]] = whole
        whole = self._whole_lists[key]
        whole = replace(observation, screen=whole.screen, cut_short=whole.cut_short)
        outcomes = [self._outcome(each, whole if each.is_about_list else observation) for each in evaluation.assertions]
        return Evaluation(whole, evaluation.assertions, outcomes)

    async def poll(
        self, assertions: Sequence[Assertion], deadline: float, is_done: Callable[[Evaluation], bool]
    ) -> Evaluation:
        """Test until `is_done` or the deadline. An absence that only needs the screen to settle may take longer."""
        session, longest = self._session, max(deadline, waits.now() + self._session.timeout)
        await (session.recent() if self.bound else session.settled())
        observation, is_last_try, may_reread = None, False, not self.bound and deadline > waits.now()
        while True:
            await self._await_still_list(assertions)
            if any(isinstance(each, Clipboard) for each in assertions):
                await self.read_clipboard()
            has_inspected = await self._inspect(assertions)
            await self.witness.prepare(assertions)
            # Most reads find the screen as it was.
            if observation != (observation := self.current()) or has_inspected:
                evaluation = await self.test_whole(assertions, observation)
                if is_done(evaluation):
                    return evaluation
                if may_reread and self._whole_lists and not evaluation.holds and session.is_past(deadline):
                    # Scrolling used up the time in which the list could still change.
                    self._whole_lists.clear()
                    observation, may_reread = None, False
                    continue
            is_settling = not observation.settled and self._holds_once_settled(evaluation, assertions)
            is_over = session.is_past(longest if is_settling else deadline)
            if observation.screen.script_error or (is_over and is_last_try):
                return evaluation
            if is_settling and not is_over:
                await session.look_when_quiet(self._context.log.prefetch_screenshot)
            elif await self.witness.adds_to(evaluation.pairs, is_last_try=(is_last_try := is_last_try or is_over)):
                longest = max(longest, waits.now() + waits.MOTION)
            elif is_over:
                return evaluation
            else:
                await session.look(slowly=True)

    async def _await_still_list(self, assertions: Sequence[Assertion]) -> None:
        """Rows that were read while the screen was changing prove no count, and a second read takes long."""
        session, limit = self._session, waits.now() + waits.MOTION
        about_list = [each.reworded(self._context.variables.as_shown) for each in assertions if each.is_about_list]
        while about_list and not (self._whole_lists or session.is_quiet) and waits.now() < limit:
            if not long_list(about_list, self.current()):
                return
            await session.look(slowly=True)

    def _holds_once_settled(self, evaluation: Evaluation, assertions: Sequence[Assertion]) -> bool:
        return self.test(assertions, replace(evaluation.observation, settled=True)).holds

    def came_late(self, assertions: Sequence[Assertion]) -> str:
        """Describe what was still failing on a read after the step's deadline. Empty if nothing was."""
        history, bound, typed = self._session.history, self.bound, frozenset(self._session.typed)
        if not bound:
            return ""
        # A read without OCR cannot tell when a text was drawn.
        since = self._session.pixels.on_since if self.test(assertions, self.current()).rests_on_pixels else 0
        reads = [
            (read, self.test(assertions, Observation(read.screen, before=history.before, typed=typed)))
            for read in history.reads
            if read.last >= since
        ]
        while reads and not reads[-1][1].holds:  # A toast has gone since.
            reads.pop()
        if (reads and any(not each.denies for each in assertions)) or any(not each.holds for _, each in reads):
            return next((each.failure for read, each in reads if read.last > bound and not each.holds), "")
        # The assertions cannot show when the step became true, as when they need a whole list or there are none.
        shapes = [[masked(e.label) or e.role for e in read.screen.shown] for read in history.reads if read.last > bound]
        is_late = any(shape != shapes[-1] for shape in shapes)
        return "the screen was not yet as it is now" * is_late
