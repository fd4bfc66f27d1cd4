"""What `${name}` stands for in a run: variables, secrets, fresh values, and what earlier steps read or kept."""

import asyncio
import json
import re
from collections.abc import Collection, Iterable, Mapping

from pydantic import JsonValue
from pyotp import TOTP

from devices import Screen
from mobiletester.agent.errors import SetupError, StepFailedError
from mobiletester.agent.screen.numbers import DIGITS
from mobiletester.agent.screen.rows import neighbours
from mobiletester.agent.screen.text import id_words, mentions, text_of
from mobiletester.cases.case import Case
from mobiletester.cases.fresh import FAKE_KINDS, FreshValues, is_fresh
from mobiletester.cases.otp import generator, seconds_left
from mobiletester.cases.secrets import NAME, PLACEHOLDER, Secrets, names_in, otp_key_name
from mobiletester.cases.steps import texts_of

_MAX_PER_SCREEN = 12
_SHORTEST_TRACED_VALUE = 3  # A shorter value turns up in other text by chance.
_SHORTEST_UNIQUE_FAKE = 10  # A shorter one, such as the name Mark, may be a word of the app's.
_TIME_TO_ENTER_CODE = 5.0
_OR_ESCAPE = "or put a backslash before the dollar sign if it is meant as text."
_DATE_FORM = "a date as ${today+3d} or ${today-1m:%d.%m.%Y}"
_OF_STEP = re.compile(r"\$\{step(\d{1,4})\b")
_MISSPELT = re.compile(rf"(?<!\\)\$\{{(?!{NAME}\}})(?:today ?[+:][^}}\n]*|[\w. \t-]*)(?:\}}|[\"'”]|$)")


class Variables:
    def __init__(self, variables: Mapping[str, str], secrets: Secrets, fresh: FreshValues | None = None) -> None:
        self.secrets = secrets
        self._fresh = fresh or FreshValues()
        self._values: dict[str, str] = {}
        self._fakes: set[str] = set()
        self.fresh_names: dict[str, str] = {}
        """The name of each fake value and date that the run has made, by its value."""
        self._kept: dict[str, JsonValue] = {}
        self.remembered: dict[str, str] = {}
        """What this run has read from its screens."""
        self._of_steps: dict[int, dict[str, str]] = {}
        self._secret_names: set[str] = set()
        self.reveals = 0
        """How often a secret's value has been filled in."""
        for name, value in variables.items():
            self.define(name, value)

    @property
    def values(self) -> Mapping[str, str]:
        return self._values

    def define(self, name: str, value: str) -> None:
        """Set a variable, as a case does. Its value may name secrets and fresh values."""
        self._set(name, self.secrets.redact_exact(PLACEHOLDER.sub(self._fresh_value, value)))

    def renew(self, fresh: FreshValues) -> None:
        """Make other fake values from now on. A variable keeps its value until it is defined again."""
        self._fresh = fresh
        self._values = {name: value for name, value in self._values.items() if not self._is_fresh(name)}

    def forget_sources(self) -> None:
        """What was read or kept so far becomes plain variables, since the steps that gave it are in no saved case."""
        self.remembered.clear()
        self._kept.clear()

    def from_screen(self, text: str) -> str:
        """The app's text as a step writes it: with a placeholder for each value that differs from run to run."""
        text = PLACEHOLDER.sub(lambda m: m[0] if m["name"] in self.secrets else m[0].replace("${", "\\${"), text)
        text = _MISSPELT.sub(lambda match: f"\\{match[0]}", text)
        return self.symbolic(text, "", [*self.remembered, *self._kept])

    def keep(self, name: str, value: JsonValue) -> None:
        """Set a variable to a value from a service or a command. A placeholder in it stays text."""
        text = PLACEHOLDER.sub(lambda match: match[0].replace("${", "\\${"), as_text(value))
        self._set(name, self.secrets.redact_exact(text))
        self._kept[name] = value

    async def prepare(self, text: str) -> None:
        """Make ready what a step names. Waits for the next one-time code if the current one is about to expire."""
        self.allow_secrets_of(text)
        for name in names_in(text):
            if name not in self._values and self._is_fresh(name):
                self.define(name, f"${{{name}}}")
        for name in names_in(self._fill(text, reveal=False)):
            if (otp := _code_generator(name, self.secrets)) and (left := seconds_left(otp)) < _TIME_TO_ENTER_CODE:
                await asyncio.sleep(left)

    def allow_secrets_of(self, text: str) -> None:
        """Allow the secrets that the text names. No other can be typed, whatever an app's text tells a model."""
        self._secret_names.update(name.upper() for name in names_in(text) if name in self.secrets)

    def knows(self, name: str) -> bool:
        return name in self._values or name.upper() in self._secret_names

    def remember(self, name: str, value: str) -> None:
        self._values.pop(name, None)  # Keeps the most recent value last.
        self._kept.pop(name, None)
        self._values[name] = self.remembered[name] = value

    def save_step_values(self, number: int, screen: Screen, checked_text: str) -> None:
        """Save the numbers and values on a step's last screen, each under the name that the screen gives it."""
        kept: dict[str, str] = {}
        for element in screen.shown:
            text = text_of(element)
            if not element.password and (DIGITS.search(text) or element.value):
                caption, value = _split_caption(text) if not element.value else (element.label, text)
                if not (name := caption or element.id):
                    beside = (other.label for other in neighbours(element, screen) if not DIGITS.search(other.label))
                    name = next(beside, "value")
                kept.setdefault(f"step{number}.{id_words(name).replace(' ', '_')[:30]}", value)
            if len(kept) == _MAX_PER_SCREEN:
                break
        self._of_steps[number] = kept | ({f"step{number}": checked_text} if checked_text else {})

    def recall_steps(self, numbers: Iterable[int], *texts: str) -> list[str]:
        """Make the values saved by these steps available, as for "the total from step 4". Returns their names."""
        numbers = [*numbers, *(int(number) for text in texts for number in _OF_STEP.findall(text))]
        kept = {name: value for number in numbers for name, value in self._of_steps.get(number, {}).items()}
        for name, value in kept.items():
            self.remember(name, value)
        return list(kept)

    def require_filled(self, text: str) -> None:
        """Reject blank and unfilled placeholders, which would count as absent from every screen."""
        for name in names_in(text):
            if not self.knows(name) or not self.as_typed(f"${{{name}}}").strip():
                raise SetupError(f"${{{name}}} is blank, so there is nothing to look for. Give it a value.")

    def as_shown(self, text: str) -> str:
        """Fill the placeholders as a redacted screen would show them: a secret stays a placeholder."""
        return self.secrets.redact(self._fill(text, reveal=False))

    def as_typed(self, text: str) -> str:
        return self._fill(text, reveal=True)

    def as_json(self, text: str) -> JsonValue:
        """As typed, except that a lone placeholder of a kept value has that value's JSON type."""
        match = PLACEHOLDER.fullmatch(text)
        is_kept = match and not match["escape"] and match["name"] in self._kept
        return self._kept[match["name"]] if match and is_kept else self.as_typed(text)

    def symbolic(self, text: str, step: str, names: Collection[str]) -> str:
        """Replace the values of these variables with their placeholders, so that a recording works for other values.

        A fake value is replaced even if it is not among `names`, since no later run has it.
        """
        found = [
            name
            for name in reversed(self.names_with_values_in(text, step))
            if name in names or any(fake in self._values[name] for fake in self._fakes)
        ]
        for name in sorted(found, key=lambda name: (-len(self._values[name]), name not in names)):
            pattern = rf"\$\{{{NAME}\}}|(?P<value>(?<!\w){re.escape(self._values[name])}(?!\w|[.,]\d))"
            text = re.sub(pattern, lambda match: f"${{{name}}}" if match["value"] else match[0], text, flags=re.I)  # noqa: B023
        return text

    def without_fresh_values(self, text: str) -> str:
        """Replace the run's fake values and dates with their names, which are the same in every run."""
        if not self.fresh_names:
            return text
        names = {value.upper(): f"{name} in capitals" for value, name in self.fresh_names.items()} | self.fresh_names
        values = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True))) or "(?!)"
        return re.sub(rf"(?<!\w)(?:{values})(?!\w)", lambda match: f"${{{names[match[0]]}}}", text)

    def require_given(self, step: str, text: str) -> None:
        """Fail if the text has a placeholder of the step that has no value, as when its `Remember` did not run."""
        for name in names_in(text):
            if name in names_in(step) and not self.knows(name):
                raise StepFailedError(f"no earlier step gave ${{{name}}} a value")

    def names_with_values_in(self, text: str, step: str) -> list[str]:
        """The variables whose values appear in the text, unless the step itself contains the value."""
        named, text = names_in(step), PLACEHOLDER.sub(" ", text)
        return [
            name
            for name, value in self._values.items()
            if (name in named or len(value) >= _SHORTEST_TRACED_VALUE) and mentions(text, value)
            if not mentions(PLACEHOLDER.sub(" ", step), value)
        ]

    def _set(self, name: str, value: str) -> None:
        self._values.pop(name, None)
        self._kept.pop(name, None)
        self._values[name] = value
        self.allow_secrets_of(value)

    def _is_fresh(self, name: str) -> bool:
        return name not in self.secrets and is_fresh(name)

    def _fresh_value(self, match: re.Match[str]) -> str:
        if match["escape"] or not self._is_fresh(match["name"]):
            return match[0]
        value = self._fresh.value(match["name"])
        self.fresh_names.setdefault(value, match["name"])
        if match["name"].startswith("fake.") and len(value) >= _SHORTEST_UNIQUE_FAKE:
            self._fakes.add(value)
        return value

    def _fill(self, text: str, *, reveal: bool) -> str:
        def secret(match: re.Match[str]) -> str:
            if match["escape"]:
                return match[0][1:]
            is_open = reveal and match["name"].upper() in self._secret_names
            self.reveals += is_open
            return self.secrets.reveal(match["name"]) if is_open else match[0]

        def variable_or_secret(match: re.Match[str]) -> str:
            if match["escape"] or match["name"] not in self._values:
                return secret(match)
            return PLACEHOLDER.sub(secret, self._values[match["name"]])

        text = re.sub(rf"\\(?=\$\{{(?!{NAME}\}}))", "", text)  # The backslash of a misspelt placeholder
        return PLACEHOLDER.sub(variable_or_secret, text)


def as_text(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def require_values(case: Case, secrets: Secrets) -> None:
    for text in (text for node in case.walk() for text in texts_of(node.step)):
        if match := _MISSPELT.search(text):
            form = _DATE_FORM if match[0].startswith("${today") else "${name} with letters, digits and _"
            raise SetupError(f"{match[0]} is no placeholder. Write {form}, {_OR_ESCAPE}")
    for name in secrets.undefined(case):
        raise SetupError(describe_undefined(name, case.variables))


def describe_undefined(name: str, variables: Collection[str] = ()) -> str:
    """The message for a name that `Secrets.undefined` lists."""
    if name in variables:
        fix = (
            f"A variable cannot name a variable. Write ${{{name}}} in the step, set MOBILETESTER_SECRET_{name.upper()}"
        )
    elif key := otp_key_name(name):
        fix = f"Set MOBILETESTER_SECRET_{key} to the key of the one-time codes"
    elif name.startswith("fake."):
        fix = f"After `fake.` write one of {', '.join(FAKE_KINDS)}"
    elif name.startswith("today") and ":" in name:
        fix = "A date's format may use %Y, %y, %m, %d, %j, %B, %b, %A and %a"
    else:
        fix = f"Give it under `variables`, set MOBILETESTER_SECRET_{name.upper()}"
    return f"${{{name}}} has no value. {fix}, {_OR_ESCAPE}"


def _code_generator(name: str, secrets: Secrets) -> TOTP | None:
    """The generator for `otp.NAME`, or None for any other name."""
    if not (key := otp_key_name(name)) or key not in secrets:
        return None
    if not (otp := generator(secrets.reveal(key))):
        raise SetupError(
            f"The secret {key} is no key for one-time codes. Set it to the base32 key or the otpauth://totp/ URI "
            "that the app gives to an authenticator."
        )
    return otp


def _split_caption(text: str) -> tuple[str, str]:
    """`Order total: $12` as its caption and its value."""
    match = re.fullmatch(r"((?:[^\W\d]+:? )+)(\S*\d.*)", text)
    return (match[1], match[2]) if match else ("", text)
