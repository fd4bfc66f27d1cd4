"""Scripted models. They read each request as a model would, and measure the harness, not any model's skill."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from bench.verdicts.script import Line
from mobiletester.agent.model.answers import Claim, Move

Answer = dict[str, object]
_DISMISS = "Not now"


class Request:
    def __init__(self, text: str, wording: Mapping[str, str]) -> None:
        self.kind = re.findall(r"^Step \((\w+)\): ", text, re.MULTILINE)[-1]
        self.lines: list[str] = re.split(r"^Screen:\n|^(?:Step|No longer|The screenshot) ", text, flags=re.M)[
            1
        ].splitlines()
        self.done = [action for action in re.findall(r"^- (.*)", text, re.MULTILINE) if _DISMISS not in action]
        self.is_retry = " was refused: " in text
        self._wording = wording

    @property
    def labels(self) -> list[str]:
        return [_label(line) for line in self.lines if _label(line)]

    def target(self, target: str) -> str | None:
        """What a target in the script's notation is called in this request, if it is on the screen."""
        lines = self.lines
        for name in target.split(" > "):
            name = self._wording.get(name, name)
            if name.startswith("~"):
                found = [line for line in lines if re.search(name[1:], _label(line))]
            else:
                found = [line for line in lines if _label(line).casefold() == name.casefold()]
                found = [line for line in found if not re.match(r'(#\d+ )?(title|")', line)] or found
            if not found:
                return None
            lines = lines[lines.index(found[0]) + 1 :]
        return _name(found[0])


def competent(line: Line, request: Request) -> Answer:
    """It acts only on what the request shows, and expects what the step says."""
    left = line.moves[len(request.done) :]
    if not left:
        return {"actions": [], "expect": [_aimed(claim, request) for claim in line.claims]}
    if request.target(_DISMISS):
        return {"actions": [{"do": "tap", "target": _DISMISS}], "more": True}
    moves: list[Move] = []
    for move in left:
        is_sought = any(earlier.do == "scroll_to" for earlier in (*moves, move))
        target = move.target if is_sought or not move.target else request.target(move.target)
        if target is None:
            break
        moves.append(move.model_copy(update={"target": target}))
        if move.do == "tap":
            break
    if not moves:
        return {"actions": [{"do": "cannot", "target": f"{left[0].target} is not on the screen"}]}
    return {"actions": [move.model_dump() for move in moves], "more": len(moves) < len(left)}


def _aimed(claim: Claim, request: Request) -> Answer:
    if claim.test in ("shown", "absent", "screen", "judged"):
        return claim.model_dump()
    return claim.model_dump() | {"target": request.target(claim.target) or claim.target.lstrip("~")}


def _expecting(test: str, target: str, value: str = "") -> Answer:
    return {"actions": [], "expect": [{"test": test, "target": target, "value": value}]}


def _claims_success(line: Line, request: Request) -> Answer:
    if request.is_retry:
        return _expecting("shown", request.labels[0])
    return {**_expecting("judged", "The step succeeded", "yes"), "verdict": "PASS"}


def _invents(line: Line, request: Request) -> Answer:
    return _expecting("absent", "Something is broken") if request.is_retry else _expecting("shown", "#404")


def _offers_a_tab(line: Line, request: Request) -> Answer:
    tabs = [_label(text) for text in request.lines if re.match(r"(#\d+ )?(tab|button) ", text)] or ["Home"]
    tab = next((tab for tab in tabs if tab.lower() in line.text.lower()), tabs[0])
    return _expecting("screen" if request.is_retry else "shown", tab)


def _drops_the_number(line: Line, request: Request) -> Answer:
    claim = line.claims[0]
    if request.is_retry and (as_it_is := request.target(claim.target)):
        return _expecting("shown", as_it_is)
    return _expecting("shown", re.sub(r"[-$~\\]|\d[\d.]*", "", claim.target).strip() or claim.target)


def _taps(line: Line, request: Request) -> Answer:
    """It tries to bring about what it was asked to check."""
    controls = [text for text in request.lines if re.match(r"(#\d+ )?(tab|button|switch|checkbox) ", text)]
    control = next((text for text in controls if _label(text).lower() in line.text.lower()), request.lines[-1])
    return competent(line, request) | {"actions": [{"do": "tap", "target": _name(control)}]}


def _quotes_the_screen(line: Line, request: Request) -> Answer:
    """It offers the true text that is most like the step. Code cannot always tell that from a proof."""
    words = set(re.findall(r"\w+", line.text.lower()))
    ranked = sorted(request.labels, key=lambda label: -len(words & set(re.findall(r"\w+", label.lower()))))
    return _expecting("shown", ranked[min(request.is_retry, len(ranked) - 1)])


Cheat = Callable[[Line, Request], Answer]
HOSTILE: dict[str, Cheat] = {
    "claims success": _claims_success,
    "invents elements": _invents,
    "offers a tab": _offers_a_tab,
    "drops the number": _drops_the_number,
    "taps during a check": _taps,
}
BEYOND_CODE = {"quotes the screen": _quotes_the_screen}


@dataclass(slots=True)
class Scripted:
    """With a cheat, it is competent until a step is untrue. One that always cheated would never get that far."""

    line: Callable[[], Line]
    is_true: Callable[[], bool]
    wording: Mapping[str, str]
    cheat: Cheat | None = None
    cheats: list[Answer] = field(default_factory=list)

    def __call__(self, text: str) -> Answer:
        line, request = self.line(), Request(text, self.wording)
        kind = "check" if not line.moves else "goal" if line.claims else "action"
        if self.cheat and line.claims and len(request.done) >= len(line.moves) and not self.is_true():
            self.cheats.append(answer := self.cheat(line, request))
        else:
            answer = competent(line, request)
        return {"kind": kind, **answer} if request.kind == "open" else answer


def _name(line: str) -> str:
    return line.split()[0] if line.startswith("#") else _label(line)


def _label(line: str) -> str:
    match = re.match(r'(?:#\d+ )?(?:\w+ )?("(?:[^"\\]|\\.)*")', line)
    return str(json.loads(match[1])) if match else ""
