"""Steps whose own words are enough. In any doubt these rules decline, and a model reads the step."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from devices import Element, Key, Obstacle, Orientation, Role, Screen
from mobiletester.agent.checking.checks import instead, merged_into, not_found
from mobiletester.agent.language.matching import id_words, plain, same
from mobiletester.agent.language.values import is_value
from mobiletester.agent.language.wording import QUOTED, Clause, Kind, inner
from mobiletester.agent.plans.actions import (
    LONGEST_WAIT,
    Action,
    Command,
    Direction,
    OpenLink,
    Press,
    Rotate,
    ScrollTo,
    Slide,
    Tap,
    Type,
    Wait,
)
from mobiletester.agent.plans.expectations import Expectation, Test
from mobiletester.agent.plans.locator import Locator, describe, find
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.results import Proof


@dataclass(frozen=True, slots=True)
class Unmet:
    """The clause has a literal form, and the screen does not bear it out."""

    why: str
    is_failure: bool = False
    """Whether the words are so plain that, with no model to ask, the step has failed rather than met an error."""
    is_final: bool = False
    """Whether no model could know better, as when it names several like things and nothing to choose by."""


@dataclass(frozen=True, slots=True)
class Hunch:
    """A check that passes if this holds. If not, a model may still find what the words mean."""

    plan: Plan


Reading = Plan | Hunch | Unmet | None
Fill = Callable[[str], str]

# The rules read a clause's outline, in which whatever it quotes is underscores, and take the text by position.
_Q = r'"_+"'
_VERIFY = r"(?:(?:verif(?:y|ies)|checks?|ensures?|asserts?|confirms?|expects?|validates?|makes? sure)(?: that)? )?"
_TEXT = (
    rf"(?:(?:the |an? )?(?:text|message|label|toast)(?: saying)? |the |an? )?(?P<text>{_Q})(?: text| message| toast)?"
)
_IS = r"(?:(?:is|are|should be)(?: now| still)?|(?P<no>(?:is|are) (?:not|no longer)|isn['’]t|should(?: not|n['’]t) be))"
_CANNOT = r"(?:should|do|can) not|(?:should|do|ca)n['’]t|cannot|can no longer"
_VISIBLE = r"(?:visible|shown|displayed|present)"
_HERE = r"(?: on(?: the)? (?:screen|page))?"
_HINT = re.compile(
    r' (?:on|in|from) the (?:"_+"|(?:(?!and |then |to )[\w-]+ ){0,2}[\w-]+) (?:screen|page)$', re.IGNORECASE
)
_ROLE_WORD = re.compile(r" (button|link|tab|icon|field|box|input|option|row|switch|toggle|checkbox)$", re.IGNORECASE)
_FIELD_FILLER = re.compile(r"\b(?:enter|your|the|field|input|edit|text|txt|et|box|required|optional)\b|[*:()…]|\.\.\.")
_TEST_DATA = re.compile(r' \(test data: ("[^"]*")\)$')  # as the importer joins it to its action


def read_literally(clause: Clause, screen: Screen, fill: Fill = str) -> Reading:
    """`fill` turns a step's placeholders into the text that the screen would show."""
    order = Clause(clause.order, clause.kind)
    rules = _CHECKS if clause.kind is Kind.CHECK else _ACTIONS
    for pattern, rule in rules:
        if match := re.fullmatch(pattern, order.outline, re.IGNORECASE):
            groups = {name: order.text[slice(*match.span(name))] for name, text in match.groupdict().items() if text}
            if reading := rule(_Words(groups, screen, fill, order.text)):
                return reading
    return None


@dataclass(frozen=True, slots=True)
class _Words:
    groups: dict[str, str]
    screen: Screen
    fill: Fill
    step: str

    def __getitem__(self, name: str) -> str:
        return _unquoted(self.groups.get(name, ""))

    def is_quoted(self, name: str) -> bool:
        return bool(QUOTED.fullmatch(self.groups.get(name, "")))


def _unquoted(text: str) -> str:
    return inner(match) if (match := QUOTED.fullmatch(text)) else text


def _do(action: Action) -> Plan:
    return Plan(actions=(action,))


def _expect(test: Test, text: str) -> Plan | None:
    return Plan(expect=(Expectation(test=test, text=text),), proof=Proof.EXACT) if text.strip() else None


def _visible(words: _Words) -> Reading:
    return _expect(Test.ABSENT if words["no"] else Test.SHOWN, words["text"])


def _screen_open(words: _Words) -> Reading:
    plan = _expect(Test.SCREEN, words["name"])
    return plan and Hunch(plan)


def _names(phrase: str) -> Iterator[str]:
    """What a phrase may name, longest first: `the Save button on the edit screen`, down to `Save`."""
    yield phrase
    for pattern in (_HINT, re.compile(r"^the ", re.IGNORECASE), _ROLE_WORD):
        if match := pattern.search(Clause(phrase, Kind.OPEN).outline):
            phrase = phrase[: match.start()] + phrase[match.end() :]
            yield phrase


def _tap(words: _Words) -> Reading:
    gesture = {"d": "double_tap", "l": "long_press"}.get(words["verb"][0].lower(), "tap")
    names = list(_names(words.groups["name"]))
    for name in map(_unquoted, names):
        found = find(Locator(label=words.fill(name)), words.screen)
        roles = {match[1].lower() for phrase in names if (match := _ROLE_WORD.search(phrase))}
        found = [element for element in found if element.role in roles] or found
        # A tree does not always say what takes a tap. One on plain text passes only if the app answers it.
        if len(found) == 1 and (found[0].tappable or found[0].role is not Role.TITLE):
            return _do(Tap.model_validate({"do": gesture, "target": describe(found[0], words.screen, words.step)}))
        if found:
            return _unmet(name, found, words.screen)
    if gesture == "tap" and (key := _key(names[-1], words["verb"])):
        return _do(Press(do="press", key=key))
    return _unmet(_unquoted(names[-1]), [], words.screen, is_quoted=bool(QUOTED.fullmatch(names[-1])))


def _key(name: str, verb: str) -> Key | None:
    """`Tap Return` means a button, and must not pass by a key when that is missing."""
    if re.fullmatch(r"(?:enter|return) key", name, re.IGNORECASE) or (same(name, "enter") and same(verb[:5], "press")):
        return Key.ENTER
    return Key.BACK if re.fullmatch(r"back(?: key)?", name, re.IGNORECASE) else None


def _unmet(name: str, found: list[Element], screen: Screen, *, is_quoted: bool = False) -> Unmet:
    if len(found) == 1:
        return Unmet(f"{describe(found[0], screen, '')} takes no tap", is_failure=True)
    are_twins = bool(found) and all(element.tappable and element.role is found[0].role for element in found)
    is_merged = not found and merged_into(name, screen) is not None
    return Unmet(not_found(Locator(label=name), found, screen), is_quoted or bool(found), are_twins or is_merged)


def _tap_if_there(words: _Words) -> Reading:
    return _do(Tap(do="tap", target=Locator(label=words["name"]), only_if=words["name"]))


def _fields(phrase: str, words: _Words) -> list[Element]:
    """The fields that go by this name: in label or caption, else in id, else in a placeholder shown as content."""
    fields = [e for e in words.screen.elements if e.role is Role.FIELD and e.obstacle is not Obstacle.HIDDEN]
    fields = [field for field in fields if field.obstacle is not Obstacle.COVERED] or fields

    def spellings(text: str) -> set[str]:
        bare = _FIELD_FILLER.sub("", plain(text)).replace("e-mail", "email").replace("email address", "email")
        return {re.sub(r"\W", "", choice) for choice in (bare, *re.split(" or |/", bare))} - {""}

    tests: list[Callable[[Element, str], bool]] = [
        lambda field, name: same(field.label, name) or same(field.detail, name),
        lambda field, name: re.sub(r"\W", "", plain(name)) in spellings(field.label) | spellings(field.detail),
        lambda field, name: (
            re.sub(r"\W", "", id_words(name))
            in {*spellings(id_words(field.id)), id_words(field.id).replace(" ", "") or None}
        ),
        lambda field, name: not field.label and same(field.value, name),
    ]
    for name in map(words.fill, map(_unquoted, _names(phrase))):
        for test in tests if name.strip() else []:
            if found := [field for field in fields if test(field, name)]:
                return found
    return []


def _type(words: _Words) -> Reading:
    """Try every way of cutting the words into a field and a value. Exactly one must name exactly one field."""
    rest = _TEST_DATA.sub(r" \1", words.groups["rest"])
    outline = Clause(rest, Kind.OPEN).outline
    cuts = [(rest[cut.end() :], rest[: cut.start()]) for cut in re.finditer(r"(?i) (?:in|into|as) ", outline)]
    cuts += [
        (rest[: cut.start()], rest[cut.end() :]) for cut in re.finditer(r"(?i)(?= (?:as|with) ) \w+ |:? ", outline)
    ]
    readings = [
        (found, value)
        for name, value in cuts[:40]
        if value and is_value(value, name) and (found := _fields(name, words))
    ]
    if not readings:
        return Unmet(f"its words name no field and value; {instead('', words.screen)}")
    if len(readings) > 1 or len(readings[0][0]) > 1:
        return None
    (field,), value = readings[0]
    return _do(Type(do="type", target=describe(field, words.screen, ""), text=_unquoted(value)))


def _clear(words: _Words) -> Reading:
    found = _fields(words.groups["name"], words)
    return _do(Type(do="type", target=describe(found[0], words.screen, ""), text="")) if len(found) == 1 else None


def _scroll_to(words: _Words) -> Reading:
    direction = Direction(words["way"].lower() or "down")
    return _do(ScrollTo(do="scroll_to", target=Locator(label=words["name"]), direction=direction))


def _slide(words: _Words) -> Reading:
    verb = "scroll" if words["verb"].lower().startswith("scroll") else "swipe"
    return _do(Slide.model_validate({"do": verb, "direction": words["way"].lower() or "down"}))


def _wait(words: _Words) -> Reading:
    unit = words["unit"].lower()
    seconds = float(words["amount"]) * (0.001 if unit.startswith(("ms", "milli")) else 60 if unit[0] == "m" else 1)
    return _do(Wait(do="wait", seconds=seconds)) if seconds <= LONGEST_WAIT else None


_Rule = tuple[str, Callable[[_Words], Reading]]
_WAY = "(?P<way>up|down|left|right)"
_TAP = r"(?P<verb>double[ -]?(?:tap|click)|long[ -]?press|tap|click|press|touch)(?:e?s)?(?: on)?"

_CHECKS: list[_Rule] = [
    (rf"(?:{_VERIFY}|waits? until ){_TEXT} {_IS} {_VISIBLE}{_HERE}", _visible),
    (rf"{_VERIFY}{_TEXT} (?:appears|(?P<no>does not appear|disappears)){_HERE}", _visible),
    (rf"{_VERIFY}(?:I )?(?:(?P<no>{_CANNOT}) |should |can )?sees? {_TEXT}{_HERE}", _visible),
    (rf"waits? for {_TEXT}(?: to appear| to (?P<no>disappear))?", _visible),
    (rf"{_VERIFY}(?:the )?(?P<name>{_Q}|[^\"]+?) (?:screen|page) (?:is|should be) (?:{_VISIBLE}|open)", _screen_open),
]
_ACTIONS: list[_Rule] = [
    (r"(?:go(?:es)?|navigates?|press(?:es)?) back|back", lambda _: _do(Press(do="press", key=Key.BACK))),
    (rf"{_TAP} (?P<name>{_Q}) if (?:it (?:appears|is {_VISIBLE})|{_VISIBLE})", _tap_if_there),
    (rf"{_TAP} (?P<name>.+)", _tap),
    (r"(?:type|enter|input|fill)s?(?: in| out)? (?P<rest>.+)", _type),
    (r"clears? (?P<name>.+ field)", _clear),
    (rf"scrolls?(?: {_WAY})? to (?P<name>{_Q})", _scroll_to),
    (rf"(?P<verb>scrolls?(?=$| )|swipes?(?= ))(?: {_WAY})?", _slide),
    (r"waits?(?: for)? (?P<amount>\d{1,6}(?:\.\d+)?) ?(?P<unit>ms|milliseconds?|s|secs?|seconds?|min|minutes?)", _wait),
    (r"(?:hide|dismiss|close)(?:e?s)?(?: the)? keyboard", lambda _: _do(Command(do="hide_keyboard"))),
    (r"(?:restart|relaunch|launch|start|open)(?:e?s)? the app", lambda _: _do(Command(do="restart"))),
    (
        r"rotates?(?: the (?:device|phone|screen))? to (?P<way>landscape|portrait)",
        lambda words: _do(Rotate(do="rotate", orientation=Orientation(words["way"].lower()))),
    ),
    (
        rf"opens?(?: the)?(?: deep)? ?link (?P<url>{_Q}|\S+)",
        lambda words: _do(OpenLink(do="open_link", text=words["url"])) if ":" in words.fill(words["url"]) else None,
    ),
    (
        r"do(?: not|n['’]t) (?:tap|click|press) (?:(?!\b(?:and|but|then|instead|tap|click|press)\b)[^,;.:–—(-])+",
        lambda _: _do(Wait(do="wait", seconds=0)),
    ),
]
