"""The exploration's value as it grows, and its files."""

from collections.abc import Callable, Mapping
from typing import Any

from mobiletester.agent import Usage
from mobiletester.reports.exploration import Exploration, MapEdge, MapScreen, WrittenCase
from mobiletester.runs.explore.graph import Graph, Verb
from mobiletester.runs.explore.replays import Replay
from mobiletester.runs.explore.routes import Routes
from mobiletester.runs.explore.states import State
from mobiletester.runs.explore.texts import file_name

_MAX_NOTES = 100


class Progress:
    def __init__(
        self,
        value: Exploration,
        graph: Graph,
        on_change: Callable[[Exploration], None],
        on_file: Callable[[str, bytes], None],
        redact: Callable[[str], str],
    ) -> None:
        self.value = value
        self.avoided: Mapping[State, Mapping[str, None]] = {}
        self.routes = Routes(graph, for_cases=True)
        """They give each screen's path. The smoke suite rejects those that do not replay."""
        self.reached_by: Mapping[State, list[str]] | None = None
        self._graph, self._on_change, self._on_file, self.redact = graph, on_change, on_file, redact
        self._pictured: set[State] = set()
        self._cases_in: dict[str, int] = {}

    def update(self, **changes: Any) -> None:
        self.value = self.value.model_copy(update=changes)
        self._on_change(self.value)

    def note(self, text: str) -> None:
        notes = self.value.notes
        if (text := self.redact(text)) not in notes and len(notes) < _MAX_NOTES:
            self.update(notes=(*notes, text))

    def add_usage(self, usage: Usage) -> None:
        self.update(usage=self.value.usage + usage)

    def add_picture(self, state: State, jpeg: bytes) -> None:
        self._on_file(f"screens/{state.id}.jpg", jpeg)
        self._pictured.add(state)

    def add_case(self, folder: str, replay: Replay, screens: tuple[int, ...] = ()) -> WrittenCase:
        exported = replay.exported
        number = self._cases_in[folder] = self._cases_in.get(folder, 0) + 1
        file = f"{folder}/{number:02}-{file_name(exported.case.title)}.yaml"
        self._on_file(file, exported.yaml.encode())
        for path, text in exported.recordings.items():
            self._on_file(f"recordings/{path}", text.encode())
        steps = tuple(step.text for step in replay.steps)
        return WrittenCase(name=exported.case.title, steps=steps, file=file, run_id=replay.run.id, screens=screens)

    def draw_map(self) -> None:
        edges: dict[tuple[int, int], MapEdge] = {}
        for state in self._graph.states.all:
            for edge in self._graph.edges(state):
                if edge.target and edge.move.verb is not Verb.BACK and edge.steps:
                    ends = state.id, edge.target.id
                    edges.setdefault(ends, MapEdge(source=ends[0], target=ends[1], step=edge.steps[-1].text))
        self.update(screens=tuple(map(self._screen, self._graph.states.all)), edges=tuple(edges.values()))

    def _screen(self, state: State) -> MapScreen:
        route = self.routes.to(state) or ()
        used = {move.key for move in self._graph.offers[state] if move.key and self._graph.tries(state, move)}
        return MapScreen(
            id=state.id,
            name=self.redact(state.name),
            path=tuple(step.text for transition in route for step in transition.steps),
            controls=len(state.controls),
            tried=len(used),
            avoided=tuple(self.avoided.get(state, ())),
            has_picture=state in self._pictured,
            reached_by=None if self.reached_by is None else tuple(self.reached_by.get(state, ())),
        )
