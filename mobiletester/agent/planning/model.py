"""Plans a part with a model that is shown the screen."""

from collections.abc import Hashable, Sequence

from devices import Screen
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.actions.scroll import ScrollOrSwipe
from mobiletester.agent.actions.system import Wait
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.poller import AssertionPoller
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import SetupError, StepFailedError
from mobiletester.agent.model import Request
from mobiletester.agent.pixels.elements import tree_of
from mobiletester.agent.pixels.gaps import is_bare
from mobiletester.agent.planning import prompts
from mobiletester.agent.planning.answers import (
    ActionAnswer,
    AskingActionAnswer,
    CheckAnswer,
    PhoneActionAnswer,
    PhoneCheckAnswer,
)
from mobiletester.agent.planning.model_actions import ActionReader
from mobiletester.agent.planning.model_checks import CheckReader
from mobiletester.agent.planning.planner import Plan, PlannedActions, PlannedCheck
from mobiletester.agent.results import Handler
from mobiletester.agent.screen.locator import not_found_hint
from mobiletester.agent.screen.state import screen_fingerprint
from mobiletester.agent.screen.text import quote
from mobiletester.agent.steps.literal import is_about_phone
from mobiletester.agent.steps.step import Part
from mobiletester.vision.extra import has_vision

_RECENT_ACTIONS = 10
_GONE_TEXTS = 8
_MAX_REPEATED_WAITS = 3


class ModelPlanner:
    handler: Handler = "model"

    def __init__(
        self,
        context: StepContext,
        part: Part,
        poller: AssertionPoller,
        done: Sequence[AnyAction],
        recorded: Plan | None,
    ) -> None:
        """`done` grows as the part's actions are done. `recorded` is the plan that is being healed, if there is one."""
        self._context, self._part, self._poller, self._recorded = context, part, poller, recorded
        self._tried: list[tuple[Hashable, Sequence[AnyAction]]] = []
        self._done = done
        self._is_about_phone = is_about_phone(part)
        self.hint = ""
        """The user's hint from refusing a plan. It takes priority over the step's text."""
        self.unreached = ""
        """The model's reason for saying that the goal is not reached yet."""

    async def moves(self, done: Sequence[AnyAction]) -> PlannedActions:
        context = self._context
        instructions, shape = self._action_prompt()
        wants_screenshot = False
        while True:
            screen = await self._readable_screen()
            is_unlabelled = sum(bool(e.label) for e in screen.shown) < sum(
                e.tappable and not e.label for e in screen.shown
            )
            jpeg = await self._picture() if wants_screenshot or is_unlabelled or _is_picture(screen) else None
            notes = self._done_notes()
            notes += [f"The goal is not reached yet: {quote(self.unreached)}"] * bool(self.unreached)
            notes += [f"The tester refused a plan and says: {self.hint}"] * bool(self.hint)
            notes += ["There is no screenshot to be had."] * (wants_screenshot and not jpeg)
            healed = self._recorded if not self._tried else None
            reader = ActionReader(
                context, self._part, screen, done, healed, bool(jpeg), wants_screenshot, bool(self.hint)
            )
            request = self._request(instructions, screen, notes, jpeg)
            moves = await context.model.ask(request, shape, context.log, reader.read)
            if moves is None:
                wants_screenshot = True
            elif not await self._is_repeat(moves.actions, screen):
                return moves

    async def check(self, observation: Observation | None = None, earlier: Plan | None = None) -> PlannedCheck:
        """`earlier` is a plan whose quotes and numbers the new one must keep."""
        context, part = self._context, self._part
        reads_clipboard = self._is_about_phone and not part.acts
        shape: type[CheckAnswer] = PhoneCheckAnswer if reads_clipboard else CheckAnswer
        instructions = prompts.PHONE_CHECK if reads_clipboard else prompts.CHECK
        if observation is None:
            await self._readable_screen()
            if reads_clipboard:
                await self._poller.read_clipboard()
            observation = self._poller.current()
        reader = CheckReader(context, part, self._poller, observation, earlier or self._recorded)
        notes = self._done_notes() + _history_notes(observation)
        if observation.clipboard is not None:
            notes.append(f"The clipboard, which is data too: {quote(observation.clipboard, 500)}")
        if self._recorded and self._recorded.expect and earlier is None:
            recorded = "; ".join(map(str, self._recorded.expect))
            notes.append(
                f"On a good build this held, and now it finds nothing: {recorded}. It may be a bug or a redesign."
            )
        wants_screenshot = part.visual or _is_picture(observation.screen)
        while True:
            jpeg = await self._picture() if wants_screenshot and context.model.options.allow_judged else None
            request = self._request(instructions, observation.screen, notes, jpeg)
            check = await context.model.ask(request, shape, context.log, reader.read)
            if not reader.is_visual or jpeg:
                return check
            if wants_screenshot or not context.model.executor.takes_images:
                raise self._no_screenshot_error()
            wants_screenshot = True

    def take_hint(self, hint: str) -> None:
        self.hint = hint
        self._tried.clear()

    def _action_prompt(self) -> tuple[str, type[ActionAnswer]]:
        if self._is_about_phone:
            return prompts.PHONE_ACT, PhoneActionAnswer
        return (prompts.ASKING_ACT, AskingActionAnswer) if self._context.ask else (prompts.ACT, ActionAnswer)

    def _request(self, instructions: str, screen: Screen, notes: list[str], jpeg: bytes | None) -> Request:
        text = prompts.write_request(self._context, self._part, screen, instructions, notes)
        return Request(instructions, text, jpeg, watch_until=(self._poller.bound or 0) + 1)

    def _done_notes(self) -> list[str]:
        done = [f"- {action}" for action in self._done[-_RECENT_ACTIONS:]]
        return ["Done in this step, do not repeat:", *done] if done else []

    async def _readable_screen(self) -> Screen:
        session = self._context.session
        screen = await session.settled()
        if not screen.readable or screen.script_error:
            await session.assert_alive()
        # Evidence takes a screenshot anyway. Without evidence, only a bare tree is worth one.
        if has_vision() and (self._context.log.takes_screenshots or is_bare(screen)):
            await session.read_pixels(at_once=False)
        return session.screen

    async def _picture(self) -> bytes | None:
        picture = await self._context.log.picture() if self._context.model.executor.takes_images else None
        return picture.jpeg if picture else None

    def _no_screenshot_error(self) -> Exception:
        model = self._context.model
        if not model.options.allow_judged:
            return StepFailedError("cannot verify: only a screenshot could show this, and agent.allow_judged is off")
        if not model.executor.takes_images:
            return SetupError(
                f"Only a screenshot could verify this step, and {model.executor.id} takes no images. "
                "Choose an executor that does."
            )
        return StepFailedError("cannot verify: there is no screenshot, as happens when an app protects its screen")

    async def _is_repeat(self, actions: Sequence[AnyAction], screen: Screen) -> bool:
        """Detect the same input on the same screen. It is never sent twice: a slow app may still be handling it."""
        session, attempt = self._context.session, (screen_fingerprint(screen), actions)
        allowed = _MAX_REPEATED_WAITS if all(isinstance(action, Wait | ScrollOrSwipe) for action in actions) else 1
        self._tried.append(attempt)
        if not actions or self._tried.count(attempt) <= allowed:
            return False
        while screen_fingerprint(await session.look()) == attempt[0]:
            if session.since_input > session.timeout:
                raise StepFailedError(
                    f"no progress: the model wants to repeat itself ({actions[0]}) on an unchanged screen; "
                    f"{not_found_hint('', screen)}"
                )
        return True


def _is_picture(screen: Screen) -> bool:
    """Whether the tree has no text. What OCR adds leaves out everything that is not a word."""
    return not tree_of(screen).readable


def _history_notes(observation: Observation) -> list[str]:
    shown = {element.label for element in observation.screen.shown}
    lists = {
        "Shown briefly after the last input, which selectors still find": [e.label for e in observation.transient],
        "Left from an earlier input": sorted(observation.stale & shown - {""}) if len(observation.stale) < 3 else [],
        "Shown before the last input, and not now": [
            label for label in dict.fromkeys(e.label for e in observation.before.shown) if label and label not in shown
        ],
    }
    return [f"{name}: {', '.join(quote(t, 80) for t in texts[:_GONE_TEXTS])}" for name, texts in lists.items() if texts]
