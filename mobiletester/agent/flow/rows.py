"""Keeps the result of each row of a case, and tells the listener as each one ends."""

from collections.abc import Iterable

from mobiletester.agent.context import StepContext
from mobiletester.agent.events import Listener, RoundStarted, StepEnded
from mobiletester.agent.results import StepResult, StepStatus
from mobiletester.agent.runner import StepRunner
from mobiletester.cases.tree import Node, StepKind, flatten


class Rows:
    def __init__(self, runner: StepRunner, listener: Listener) -> None:
        self.results: dict[int, StepResult] = {}
        """The result of each row in the current round, by number."""
        self._runner, self._listener = runner, listener

    def end(self, node: Node, context: StepContext, result: StepResult) -> None:
        if node.kind is StepKind.STEP:
            self.results[node.number] = self._runner.end(context.log, result)
            return
        # The session's screen and its time on the device belong to the latest step that used the phone.
        evidence = result.evidence
        timing = evidence.timing.model_copy(update={"device": 0.0})
        screen = evidence.screen if result.status is StepStatus.FAILED and node.kind.is_block else ""
        self._emit(
            result.model_copy(update={"evidence": evidence.model_copy(update={"timing": timing, "screen": screen})})
        )

    def start_round(self, node: Node, number: int) -> None:
        if number > 1:
            for each in flatten(node.children):
                del self.results[each.number]
            self._listener(RoundStarted(step=node.number, round=number))

    def ended(self, nodes: Iterable[Node]) -> list[Node]:
        return [node for node in flatten(nodes) if node.number in self.results]

    def leave_out(self, nodes: Iterable[Node], status: StepStatus, why: str) -> None:
        """End those of these rows, and of the rows inside them, that have no result yet."""
        for node in flatten(nodes):
            if node.number not in self.results:
                text = self._runner.variables.secrets.redact(node.text)
                self._emit(StepResult(number=node.number, text=text, status=status, reason=f"not run: {why}"))

    def _emit(self, result: StepResult) -> None:
        self.results[result.number] = result
        self._listener(StepEnded(result=result))
