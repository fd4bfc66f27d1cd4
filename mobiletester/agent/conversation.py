"""Steps as a person gives them, one by one, on an app that stays open in between."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from devices import Element, Key, Platform, Role
from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent.acting.concealing import conceal
from mobiletester.agent.acting.pictures import develop
from mobiletester.agent.agent import require_values
from mobiletester.agent.crew import Approver, Crew
from mobiletester.agent.errors import SetupError, StepFailedError
from mobiletester.agent.events import Listener
from mobiletester.agent.language.phrasing import phrase
from mobiletester.agent.language.wording import Clause, Kind, Step, read_step
from mobiletester.agent.memory import text_of
from mobiletester.agent.options import AgentOptions
from mobiletester.agent.plans.actions import Action, Tap, TapPoint, Toggle, Type
from mobiletester.agent.plans.locator import describe
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.recordings import Recordings
from mobiletester.agent.results import StepResult, Usage
from mobiletester.agent.stepper import Stepper
from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets

_KEYS = {"\n": Key.ENTER, "\r": Key.ENTER, "\t": Key.TAB, "\b": Key.DELETE, "\x7f": Key.DELETE, "\x1b": Key.BACK}


class Conversation:
    """One call at a time, but for `picture`. To interrupt one, cancel the task that awaits it.

    A step that fails is a result. `DeviceError`, `ExecutorError` and `SetupError` are raised, and talk may go on.
    """

    def __init__(
        self,
        worker: DeviceWorker,
        executor: Executor,
        options: AgentOptions,
        package: str,
        *,
        secrets: Secrets,
        listener: Listener,
    ) -> None:
        self._stepper = Stepper(worker, executor, options, package, secrets=secrets, listener=listener)
        self._phone, self._secrets = self._stepper.phone, secrets
        self._count = 0
        self._field: Element | None = None

    @property
    def plans(self) -> dict[int, tuple[Plan, ...]]:
        """What passed, by the `number` of its result."""
        return self._stepper.plans

    async def open(self) -> None:
        try:
            await self._stepper.open(self._stepper.crew(read_step(0, "Open the app")))
        except StepFailedError as crash:
            raise SetupError(f"{self._phone.app} cannot be opened: {crash}. Install a build that starts.") from None

    async def close(self) -> None:
        await self._stepper.close()

    async def say(self, text: str, approve: Approver | None = None) -> StepResult:
        """The cap on model calls counts for each step anew."""
        crew = self._crew(read_step(self._count + 1, self._secrets.redact_exact(text)), approve)

        async def work() -> list[Plan]:
            known = dict.fromkeys(self._stepper.memory.values, "")
            require_values(Case(goal="", package_name=self._phone.app, steps=(text,), variables=known), self._secrets)
            return await self._stepper.decide(crew)

        result = await self._stepper.take(crew, work)
        self._stepper.remember_step(crew.log)
        return result

    async def touch(self, across: float, down: float) -> StepResult:
        """Tap at these fractions of the screen. The result's text is the step that does the same."""
        screen = await self._phone.settled()
        point = screen.bounds.at(across, down)
        under = [element for element in screen.shown if element.bounds.holds(point)]
        named = [element for element in under if element.tappable] or [element for element in under if element.label]
        element = min(named, key=lambda element: element.bounds.area, default=None)
        self._field = element if element and element.role is Role.FIELD else None
        if element is None:
            return await self._do(TapPoint(do="tap_point", across=min(across, 0.999), down=min(down, 0.999)))
        target = describe(element, screen, step="")
        if element.checked is not None and element.role is not Role.RADIO:
            return await self._do(Toggle(do="turn_off" if element.checked else "turn_on", target=target))
        return await self._do(Tap(do="tap", target=target))

    async def write(self, text: str) -> StepResult:
        """Make this the content of the field that has the focus."""
        target = describe(await self._focused(), self._phone.screen, step="")
        return await self._do(Type(do="type", target=target, text=self._secrets.redact_exact(text)))

    async def keys(self, text: str) -> None:
        """Keystrokes, of which nothing is kept. Enter, Tab, Backspace and Escape (for Back) are their control codes."""
        phone, run = self._phone, ""
        for character in (*text, ""):
            if character and character not in _KEYS:
                run += character
                continue
            if run:
                field = await self._focused()
                held = "" if field.password else self._stepper.memory.as_typed(text_of(field))
                await phone.send(phone.device.set_text, held + run)
            if character:
                await phone.send(phone.device.press, _KEYS[character])
            run = ""

    async def picture(self) -> bytes:
        phone = self._phone
        screen = await phone.call(phone.device.screen) if self._secrets else phone.screen
        screenshot = await phone.call(phone.device.screenshot)
        screen = conceal(screen, self._secrets, phone.secret_fields)
        return (await asyncio.to_thread(develop, screenshot, screen, self._secrets)).jpeg

    def _crew(self, step: Step, approve: Approver | None = None) -> Crew:
        self._count += 1
        self._stepper.translator.usage = Usage()
        return self._stepper.crew(step, approve=approve)

    async def _do(self, action: Action) -> StepResult:
        step = read_step(self._count + 1, phrase(action))
        crew = self._crew(replace(step, clauses=(Clause(step.text, Kind.ACTION),)))
        return await self._stepper.take(crew, partial(_follow, crew, action))

    async def _focused(self) -> Element:
        screen = await self._phone.settled()
        fields = [element for element in screen.shown if element.role is Role.FIELD]
        # iOS does not say which field has the focus.
        touched = [f for f in fields if self._field and (f.id, f.path) == (self._field.id, self._field.path)]
        found = [field for field in fields if field.focused] or touched or fields
        if len(found) != 1:
            raise SetupError("No field has the focus. Click one first.")
        return found[0]


async def _follow(crew: Crew, action: Action) -> list[Plan]:
    crew.log.handlers.append("literal")
    return [await crew.follow(Plan(actions=(action,)), crew.log.step.clauses[0])]


def save_recording(
    recordings: Recordings, case: Case, platform: Platform, plans_per_step: Sequence[Sequence[Plan]]
) -> None:
    """A step without plans is decided anew on the case's first run."""
    steps = [read_step(number, text) for number, text in enumerate(case.steps, start=1)]
    pairs = zip(steps, plans_per_step, strict=True)
    recordings.save(case, platform, steps, {step.number: tuple(plans) for step, plans in pairs})
