"""What the two browser apps share: bugs that a script adds to a page, and a server to which the page reports."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from bench.explore.subject import SeededBug
from mobiletester.reports.exploration import ProblemKind
from tests.rig.browser.site import Site, serve

CRASH, DEAD = ProblemKind.CRASH, ProblemKind.DEAD_CONTROL

_SEED = Path(__file__).with_name("seed.js")


@dataclass(frozen=True, slots=True)
class WebBug:
    screen: str
    label: str
    kind: ProblemKind
    path: tuple[str, ...]
    selector: str = ""
    """CSS. By default the control is the link or button whose text is the label."""

    @property
    def seeded(self) -> SeededBug:
        return SeededBug(f"{self.screen}: {self.label}", self.kind, self.path)


@dataclass(frozen=True, slots=True)
class Reports:
    site: Site

    def values(self, name: str) -> list[str]:
        """Those that the pages have sent as `?name=value`, in order."""
        queries = (parse_qsl(urlsplit(request).query) for request in self.site.requests.copy())
        return [value for query in queries for key, value in query if key == name]

    def script(self, bugs: Sequence[WebBug]) -> str:
        described = [
            {
                "name": bug.seeded.name,
                "selector": bug.selector or "a, button",
                "text": None if bug.selector else bug.label,
                "crashes": bug.kind is CRASH,
            }
            for bug in bugs
        ]
        return f"({_SEED.read_text(encoding='utf-8')})({json.dumps(described)}, {json.dumps(self.site.url)})"


@contextmanager
def listening() -> Iterator[Reports]:
    with serve(files={"/index.html": ""}) as site:
        yield Reports(site)
