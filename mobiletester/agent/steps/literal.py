"""The literal forms of docs/steps.md. A form matches a whole step or not at all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mobiletester.agent.steps.phone_forms import PHONE_ACTIONS, PHONE_CHECKS
from mobiletester.agent.steps.picture_forms import MAY_BE_PICTURE_CHECK, PICTURE_CHECKS, read_masks
from mobiletester.agent.steps.step import KEYWORDS, Kind, Part, Step, blank_quotes, unquoted

# The patterns read a text whose quotes are blanked, and the groups are taken from the real text by position.
_Q = r'"_+"'
_VERIFY = r"(?:(?:verif(?:y|ies)|checks?|ensures?|asserts?|confirms?|expects?|validates?|makes? sure)(?: that)? )?"
_TEXT = (
    rf"(?:(?:the |an? )?(?:text|message|label|toast)(?: saying)? |the |an? )?(?P<text>{_Q})(?: text| message| toast)?"
)
_IS = (
    r"(?:(?:is|are|should be)(?: now| still)?|(?P<gone>(?:is|are) no longer)"
    r"|(?P<no>(?:is|are) not|isn['’]t|should(?: not|n['’]t) be))"
)
_SEE = r"(?:(?P<no>(?:should|do|can) not|(?:should|do|ca)n['’]t|cannot) |(?P<gone>can no longer) |should |can )?sees?"
_VISIBLE = r"(?:visible|shown|displayed|present)"
_NAME = rf'(?P<verify>{_VERIFY})(?P<the>the )?(?P<name>{_Q}|[^"]+?)'
_HERE = r"(?: on(?: the)? (?:screen|page))?"
_WAY = "(?P<way>up|down|left|right)"
_TAP = r"(?P<verb>double[ -]?(?:tap|click)|long[ -]?press|tap|click|press|touch)(?:e?s)?(?: on)?"
_PERCENT = r"\d\d?(?:\.\d{1,2})?"
_UNIT = r"(?P<unit>ms|milliseconds?|s|secs?|seconds?|min|minutes?)"

_CHECKS = [
    *((name, _VERIFY + pattern) for name, pattern in (*PHONE_CHECKS, *PICTURE_CHECKS)),
    ("visible", rf"(?:{_VERIFY}|(?P<wait>waits? until) ){_TEXT} {_IS} {_VISIBLE}{_HERE}"),
    ("visible", rf"{_VERIFY}{_TEXT} (?:appears|(?P<no>does not appear)|(?P<gone>disappears)){_HERE}"),
    ("visible", rf"{_VERIFY}(?:I )?{_SEE} {_TEXT}{_HERE}"),
    ("visible", rf"waits? for {_TEXT}(?: to appear| to (?P<gone>disappear))?"),
    ("unchanged", rf"expects? no effect|{_VERIFY}nothing (?:happens|changes)"),
    (
        "screen",
        rf"{_NAME} (?:screen|page) (?:is|should be) (?:{_VISIBLE}|open)",
    ),
]
_ACTIONS = [
    *PHONE_ACTIONS,
    ("back", r"(?:go(?:es)?|navigates?|press(?:es)?) back|back"),
    ("tap_if_shown", rf"{_TAP} (?P<name>{_Q}) if (?:it (?:appears|is {_VISIBLE})|{_VISIBLE})"),
    ("tap_point", rf"taps? the point at (?P<across>{_PERCENT})%, ?(?P<down>{_PERCENT})%"),
    ("tap", rf"{_TAP} (?P<name>.+)"),
    ("toggle", rf"turns? (?P<way>on|off) (?P<name>(?:the )?(?:{_Q}|unlabell?ed ).*)"),
    ("type", r"(?:type|enter|input|fill)s?(?: in| out)? (?P<rest>.+)"),
    ("clear", r"clears? (?P<name>.+ field|the unlabell?ed field .+)"),
    ("set", rf"sets? (?P<name>.+) to (?P<value>{_Q}|\d{{1,9}}(?:\.\d{{1,2}})?%?)"),
    ("scroll_to", rf"scrolls?(?: {_WAY})? to (?P<name>{_Q})"),
    ("scroll", rf"scrolls?(?: {_WAY})?"),
    ("swipe", rf"swipes? {_WAY}"),
    ("wait", rf"waits?(?: for)? (?P<amount>\d{{1,6}}(?:\.\d+)?) ?{_UNIT}"),
    ("hide_keyboard", r"(?:hide|dismiss|close)(?:e?s)?(?: the)? keyboard"),
    ("restart", r"(?:restart|relaunch|launch|start|open)(?:e?s)? the app"),
    ("rotate", r"rotates?(?: the (?:device|phone|screen))? to (?P<way>landscape|portrait)"),
    ("open_link", rf"opens?(?: the)?(?: deep)? ?link (?P<url>{_Q}|\S+)"),
    ("do_not_tap", r"do(?: not|n['’]t) (?:tap|click|press) (?P<name>.+)"),
]
_CONDITIONS = [(name, rf"(?:if )?{pattern}(?:,? then)?") for name, pattern in PICTURE_CHECKS]
_FORMS = {
    kind: [(name, re.compile(pattern, re.IGNORECASE)) for name, pattern in forms]
    for kind, forms in ((Kind.CHECK, _CHECKS), (Kind.ACTION, _ACTIONS), (Kind.CONDITION, _CONDITIONS))
}
_ABOUT_PICTURE = {name for name, _ in PICTURE_CHECKS}
_ABOUT_PHONE = {name for name, _ in (*PHONE_ACTIONS, *PHONE_CHECKS)}
_NAME_AN_ELEMENT = ("tap", "type", "clear", "set", "screen", "do_not_tap", "open_link")

_ACTOR = re.compile(
    r"(?:I|we|you|s?he|they|(?:the |an? )?(?:user|customer|shopper|tester|visitor|guest|admin))\s+", re.I
)
_BOUND = re.compile(
    r"(?:(?:,|(?<!\s))\s+|,)?\b(?:within|(?:for )?up to|in under|at most)"
    rf"\s+(?P<amount>\d{{1,4}}(?:\.\d+)?)\s*{_UNIT}\b",
    re.IGNORECASE,
)
_JOINT = re.compile(r"(?:[;,.]|(?<!\s) (?:->|→|=>)) (?:(?:and|then) )*|(?<!\s) (?:and then|and|then) ", re.IGNORECASE)
_MAX_JOINTS = 10
# After a quote, "and" may join two texts that share one verb: `Verify "A" and "B" are not visible`.
_AND = re.compile(r"(?<=\w),? and ", re.IGNORECASE)
_EFFECT = re.compile(r"expects? an effect\.?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Form:
    name: str
    groups: dict[str, str]
    """The matched groups as written, with their quotes."""

    def __getitem__(self, group: str) -> str:
        return unquoted(self.groups.get(group, ""))

    def is_quoted(self, group: str) -> bool:
        return self[group] != self.groups.get(group, "")

    @property
    def needs_screen(self) -> bool:
        """Whether it is literal only if the screen has the named element. `Tap Save and exit` may be two actions."""
        # A switch that is not on the screen makes its step a goal.
        return self.name == "toggle" or (self.name in _NAME_AN_ELEMENT and not self.is_quoted("name"))

    @property
    def is_about_phone(self) -> bool:
        return self.name in _ABOUT_PHONE

    @property
    def is_one_name(self) -> bool:
        """Whether its name could not just as well be an action and a check."""
        return not _JOINT.search(blank_quotes(self.groups["name"]))

    @property
    def seconds(self) -> float:
        return _seconds(self["amount"], self["unit"])


def match_form(part: Part) -> Form | None:
    text = part.text.strip(" ,;")
    text = text[keywords.end() :] if (keywords := KEYWORDS.match(text)) else text
    text = without_bound(text).strip().removesuffix(".")
    text = text[actor.end() :] if (actor := _ACTOR.match(text)) else text
    blanked = blank_quotes(text)
    for name, pattern in _FORMS.get(part.kind, ()):
        if match := pattern.fullmatch(blanked):
            groups = {key: text[slice(*match.span(key))] for key, found in match.groupdict().items() if found}
            return Form(name, groups) if read_masks(groups.get("masks", "")) is not None else None
    return None


def is_always_literal(part: Part) -> bool:
    """Whether the part's literal form is its only plan, in every mode and whatever an earlier run recorded."""
    form = MAY_BE_PICTURE_CHECK.search(part.text) and match_form(part)
    return bool(form and form.name in _ABOUT_PICTURE)


def has_always_literal_part(step: Step) -> bool:
    """Whether the step's own words give such a part. A model's parse of it is then not used either."""
    readings = literal_readings(step) if MAY_BE_PICTURE_CHECK.search(step.body) else ()
    return any(is_surely_literal(parts) and any(map(is_always_literal, parts)) for parts in readings)


def is_about_phone(part: Part) -> bool:
    """Whether the part's own words ask for the phone's state. Nothing that an app shows can make this true."""
    return part.phone or bool((form := match_form(part)) and form.is_about_phone)


def literal_readings(step: Step) -> Iterator[tuple[Part, ...]]:
    """The ways in which the whole step is one form, or an action and a check."""
    body = step.body
    if check := _check(body):
        yield (check,)
    if step.only_checks:
        return
    if match_form(action := Part(kind=Kind.ACTION, text=body)):
        yield (action,)
    for joint in list(_JOINT.finditer(blank_quotes(body)))[:_MAX_JOINTS]:
        check = _check(body[joint.end() :])
        form = check and match_form(check)
        action = Part(kind=Kind.ACTION, text=body[: joint.start()], no_effect=bool(form and form.name == "unchanged"))
        # Without quotes or a verb that checks, "tap Next on the cart screen is visible" would be read as a name.
        is_check = form and (not form.needs_screen or (form.is_one_name and (form["verify"] or form["the"])))
        if check and is_check and match_form(action):
            yield action, check
        if _EFFECT.fullmatch(body, joint.end()) and match_form(action):
            yield (action.model_copy(update={"needs_effect": True}),)
        check, action = _check(body[: joint.start()]), Part(kind=Kind.ACTION, text=body[joint.end() :])
        if check and is_surely_literal((check,)) and match_form(action):
            yield check, action


def joined_checks(part: Part) -> list[Part]:
    """The literal checks of a claim such as `"A" is visible and "B" is not visible`. Empty if it has other words."""
    text = part.text
    edges = [0, *(edge for joint in _AND.finditer(blank_quotes(text)) for edge in joint.span()), len(text)]
    checks = [stated_check(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return checks if len(checks) > 1 and all(is_surely_literal((check,)) for check in checks) else []


def with_expected_effect(step: Step, parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """A model's parse of a step that ends in "and expect an effect", with that claim left to code."""
    if not any(_EFFECT.fullmatch(step.body, joint.end()) for joint in _JOINT.finditer(blank_quotes(step.body))):
        return parts
    if (last := max((place for place, part in enumerate(parts) if part.acts), default=None)) is None:
        return parts
    # Only the check that the model made of those words has nothing in it but a joint.
    rest = [part for part in parts[last + 1 :] if _JOINT.sub("", f"a {_EFFECT.sub('', part.text)} ").strip() != "a"]
    return (*parts[:last], parts[last].model_copy(update={"needs_effect": True, "no_effect": False}), *rest)


def deciding_part(parts: tuple[Part, ...]) -> Part:
    """The part whose element must be on the screen for this reading of the step to apply."""
    return next((part for part in parts if part.acts), parts[0])


def is_surely_literal(parts: tuple[Part, ...]) -> bool:
    """Whether the parts are literal on every screen."""
    form = match_form(deciding_part(parts))
    return form is not None and not form.needs_screen


def time_bound(text: str) -> float | None:
    """The seconds of "within 20 seconds"."""
    match = _BOUND.search(blank_quotes(text))
    return (_seconds(match["amount"], match["unit"]) or None) if match else None


def without_bound(text: str) -> str:
    bound = _BOUND.search(blank_quotes(text))
    return text[: bound.start()] + text[bound.end() :] if bound else text


def stated_check(text: str) -> Part:
    """The text as a check, with the time bound that its words give."""
    within = time_bound(text)
    brief = "toast" in blank_quotes(text).lower()
    return Part(kind=Kind.CHECK, text=text, within=within and min(within, 86_400), brief=brief)


def _check(text: str) -> Part | None:
    return part if match_form(part := stated_check(text)) else None


def _seconds(amount: str, unit: str) -> float:
    unit = unit.lower()
    return float(amount) * (0.001 if unit.startswith(("ms", "milli")) else 60 if unit.startswith("m") else 1)
