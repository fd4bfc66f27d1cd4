"""One clause worked out with a model: ask, object or act, and ask again until code can decide."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from devices import Screen
from mobiletester.agent.acting.performer import title_of
from mobiletester.agent.acting.phone import content
from mobiletester.agent.acting.pictures import Picture
from mobiletester.agent.checking.checks import instead
from mobiletester.agent.crew import Crew
from mobiletester.agent.errors import ObjectionError, RefusedError, SetupError, StepFailedError
from mobiletester.agent.language.wording import Clause, Kind
from mobiletester.agent.model.answers import Answer
from mobiletester.agent.model.binding import Scene, bind_claim, bind_move
from mobiletester.agent.model.doubts import destination, doubt, is_complete, overreaches
from mobiletester.agent.model.grounding import Grounds, ground
from mobiletester.agent.model.grounding.looks import is_pictorial, is_purely_visual
from mobiletester.agent.model.grounding.survival import require_memory
from mobiletester.agent.model.prompt import Situation
from mobiletester.agent.model.vetting import depends_on_data, is_aside, texts_of, vet, vet_resumption, vet_whole
from mobiletester.agent.plans.actions import Action, Slide, TapPoint, Wait
from mobiletester.agent.plans.expectations import Expectation, Test
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.results import Proof
from mobiletester.agent.view import quote

_MAX_WAITS = 3


class Consultation:
    def __init__(self, crew: Crew, clause: Clause, done: Sequence[Action] = (), literal: Action | None = None) -> None:
        """`done` has been delivered already. `literal` is what the clause's own words would do, if they are enough."""
        self.crew = crew
        self.clause = clause
        self.done = list(done)
        self._replayed = tuple(done)
        self._literal = literal
        self._screens: list[Screen] = [Screen.blank()] if done else []
        self._tried: list[tuple[Hashable, tuple[Action, ...]]] = []
        self._wants_picture = False
        self._varies = False
        self._objection = ""
        self.hint = ""
        """What a person said on refusing a plan. It outweighs the step's own words."""

    async def act(self, *, needs_proof: bool = True) -> Plan:
        """Let the model act until it calls the clause done. The plan's expectations are grounded, not yet tested."""
        while True:
            screen = await self.crew.phone.settled()
            if not screen.readable or screen.script_error:
                await self.crew.phone.assert_alive()
            picture = await self._picture(screen)
            answer = await self.crew.translator.ask(self._situation(screen), picture, self.crew.log)
            try:
                plan = await self._follow(answer, screen, picture, needs_proof)
            except ObjectionError as objection:
                if self._objection:
                    reason = f"the model's answer does not fit the step: {objection}; {instead('', screen)}"
                    raise StepFailedError(reason) from None
                # A small model copies an answer that it is shown, even one that is called wrong.
                self._objection = f"Your first answer was refused: {objection}. Give another."
                continue
            self._objection = ""
            if plan:
                return plan

    async def _follow(self, answer: Answer, screen: Screen, picture: Picture | None, needs_proof: bool) -> Plan | None:
        """None when the model must be asked again."""
        if answer.kind:
            self.clause = replace(self.clause, kind=Kind(answer.kind))
        moves = answer.actions
        if moves and self.clause.kind is Kind.CHECK:
            raise ObjectionError("a check only looks")
        if answer.need_screenshot and not (moves or answer.expect):
            if self._wants_picture:
                raise ObjectionError("there is no other screenshot to be had")
            self._wants_picture = True
            return None
        if answer.refusal is not None:
            why = f"the model says {quote(answer.refusal, 300)}; {instead('', screen)}"
            raise StepFailedError(f"no action or check can do this; {why}")

        scene = Scene(self.clause, screen, self.crew.memory, picture.size if picture else None)
        if moves:
            self._varies |= answer.varies
            actions = [bind_move(move, scene) for move in moves]
            is_action = self.clause.kind is Kind.ACTION
            if is_action and self.done and not self._replayed and overreaches(self.done, actions[0], self.clause):
                self._vet_whole(self.done, screen)
                return self._plan(())
            if not is_action and self.done and (name := destination(self.done, actions[0], self.clause)):
                return self._plan(self._ground([Expectation(test=Test.SCREEN, text=name)], screen, picture))
            is_last = is_action and (not answer.more or is_complete([*self.done, *actions], self.clause))
            if not (self._objection or self.hint):
                shown = [self.crew.as_shown(action) for action in actions]
                doubt(shown, self.crew.clause_as_shown(self.clause), screen, texts_of(self.done))
            is_delivered = await self._deliver(actions, screen, is_last)
            return self._plan(()) if is_last and is_delivered else None
        if len(self.done) > len(self._replayed) and self.clause.kind is Kind.ACTION:
            self._vet_whole(self.done, screen)
            return self._plan(())
        if not needs_proof and self.clause.kind is not Kind.ACTION:
            return self._plan(())
        if self.clause.kind is Kind.ACTION and not self.clause.conditional:
            raise ObjectionError("the step asks for an action")
        claims = dict.fromkeys(answer.expect)  # A small model may say one thing twice.
        return self._plan(self._ground([bind_claim(claim, scene) for claim in claims], screen, picture))

    async def _deliver(self, actions: list[Action], screen: Screen, is_last: bool) -> bool:
        crew = self.crew
        clause = crew.clause_as_shown(self.clause)
        if len(self.done) == len(self._replayed):
            vet_resumption(self._replayed, actions, screen)
        if is_last:
            self._vet_whole([*self.done, *actions], screen)
        vet(crew.as_shown(actions[0]), clause, screen)  # An answer that is refused must not count as tried.
        if await self._is_repeat(actions, screen):
            return False
        try:
            await crew.get_leave(actions)
        except RefusedError as refusal:
            if not refusal.hint:
                raise
            self._tried.clear()
            self.hint = refusal.hint
            return False
        self._screens.append(screen)
        for action in actions:
            is_followed = not (is_last and action is actions[-1])
            if action.target and is_followed and is_aside(action, self.clause):
                # It may not come up next time.
                action = action.model_copy(update={"only_if": action.only_if or action.target.label})
            now = await crew.phone.settled()
            vet(crew.as_shown(action), clause, now)
            title = title_of(now) if self.clause.kind is Kind.GOAL and not action.only_if else ""
            delivered = await crew.do(action, self.clause)
            self.done.append(delivered.model_copy(update={"on_screen": crew.memory.symbolic(title, self.clause.text)}))
        return True

    async def _is_repeat(self, actions: list[Action], screen: Screen) -> bool:
        """The same input on the same screen is never sent twice: a slow app may still be working on the first."""
        attempt = (content(screen), tuple(actions))
        allowed = _MAX_WAITS if all(isinstance(action, Wait | Slide) for action in actions) else 1
        self._tried.append(attempt)
        if self._tried.count(attempt) <= allowed:
            return False
        phone = self.crew.phone
        while content(await phone.look()) == attempt[0]:
            if phone.since_input > phone.patience:
                raise StepFailedError(
                    f"no progress: the model wants to repeat itself ({actions[0]}) on an unchanged screen"
                )
        return True

    def _vet_whole(self, actions: Sequence[Action], screen: Screen) -> None:
        crew = self.crew
        if self.hint:
            return
        literal = crew.as_shown(self._literal) if self._literal and not self.done else None
        vet_whole([crew.as_shown(action) for action in actions], crew.clause_as_shown(self.clause), screen, literal)

    def _ground(self, expect: list[Expectation], screen: Screen, picture: Picture | None) -> list[Expectation]:
        crew = self.crew
        if any(item.test is Test.JUDGED for item in expect):
            if not picture:
                raise ObjectionError("there is no screenshot to judge from")
            if not crew.translator.options.allow_judged:
                raise ObjectionError("judged checks are refused (agent.allow_judged)")
        require_memory(self.clause, expect)
        grounds = Grounds(
            clause=crew.clause_as_shown(self.clause),
            sight=replace(crew.phone.sight, screen=screen, settled=True),
            earlier=self._screens or ([crew.phone.before] if self.clause.kind is Kind.CHECK else []),
            acted=texts_of([crew.as_shown(action) for action in self.done]),
            seen=crew.phone.seen,
        )
        ground([item.reworded(crew.memory.as_shown) for item in expect], grounds)
        return expect

    def _plan(self, expect: Sequence[Expectation]) -> Plan:
        is_judged = any(item.test is Test.JUDGED for item in expect)
        targets = [item.target for item in (*self.done, *expect) if item.target]
        by_place = any(isinstance(action, TapPoint) for action in self.done) or any(target.spot for target in targets)
        # A condition can be replayed only if code can evaluate it.
        is_guarded = bool(self.done) and all(action.only_if or action.do.startswith("turn_") for action in self.done)
        is_open = self.clause.conditional and not (is_guarded and not expect)
        afresh = self._varies or is_judged or by_place or is_open or depends_on_data(self.clause, self.done)
        proof = Proof.JUDGED if is_judged else Proof.GROUNDED if expect else None
        return Plan(actions=tuple(self.done), expect=tuple(expect), proof=proof, afresh=afresh)

    async def _picture(self, screen: Screen) -> Picture | None:
        """Only where the tree cannot answer."""
        translator, is_check = self.crew.translator, self.clause.kind is Kind.CHECK
        seen = self.crew.phone.seen
        is_needed = is_check and (is_purely_visual(self.clause, seen) or not screen.readable)
        is_unlabelled = sum(bool(e.label) for e in screen.shown) < sum(e.tappable and not e.label for e in screen.shown)
        is_useful = (
            self._wants_picture
            or is_unlabelled
            or not screen.readable
            or (is_check and is_pictorial(self.clause, seen))
        )
        if is_needed and not translator.options.allow_judged:
            raise StepFailedError("cannot verify: only a screenshot could show this, and agent.allow_judged is off")
        if is_needed and not translator.executor.takes_images:
            what = "this step" if screen.readable else "a screen without readable text"
            raise SetupError(
                f"Only a screenshot could verify {what}, and {translator.executor.id} takes no images. "
                "Choose an executor that does."
            )
        if not (is_needed or is_useful) or not translator.executor.takes_images:
            return None
        picture = await self.crew.log.picture()
        if is_needed and not picture:
            raise StepFailedError("cannot verify: there is no screenshot, as happens when an app protects its screen")
        return picture

    def _situation(self, screen: Screen) -> Situation:
        crew = self.crew
        shown = {element.label for element in screen.shown}
        gone = [*crew.phone.sight.passed, *(crew.phone.before.shown if self.clause.kind is Kind.CHECK else [])]
        return Situation(
            clause=self.clause,
            screen=screen,
            goal=crew.goal,
            platform=crew.phone.device.info.platform,
            earlier=crew.earlier,
            values=crew.memory.values,
            done=self.done,
            gone=list(dict.fromkeys(element.label for element in gone if element.label and element.label not in shown)),
            note=" ".join(
                filter(None, (self.hint and f"The tester refused a plan and says: {self.hint}", self._objection))
            ),
        )
