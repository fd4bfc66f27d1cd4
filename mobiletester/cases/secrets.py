"""Secrets: values that a step may type, and that are redacted from all output."""

import html
import json
import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote, quote_plus

from mobiletester.cases.case import Case
from mobiletester.cases.fresh import DATE_NAME, is_fresh
from mobiletester.cases.otp import OTP_PREFIX, current_code, generator
from mobiletester.cases.steps import Call, RunCommand, texts_of

NAME = rf"(?:[^\W\d][\w.]*|{DATE_NAME})"
PLACEHOLDER = re.compile(rf"(?P<escape>\\)?\$\{{(?P<name>{NAME})\}}")
"""`${NAME}`. With a backslash in front it is just text."""

_PREFIX = "MOBILETESTER_SECRET_"
_DEFINITION = re.compile(r"\b(?:as|called|named)\s+[\"'“]?\$\{([^\W\d]\w*)\}", re.IGNORECASE)
_OF_STEP = re.compile(r"step\d+(\.|$)")
_REMEMBERS = re.compile(r"\b(remember|note|save|store|keep|record|capture)", re.IGNORECASE)


def names_in(text: str) -> list[str]:
    return [match["name"] for match in PLACEHOLDER.finditer(text) if not match["escape"]]


def names_in_case(case: Case) -> list[str]:
    """The names in the case's steps, in the values of its variables and in its launch arguments."""
    texts = [*(text for node in case.walk() for text in texts_of(node.step)), *case.variables.values()]
    return list(dict.fromkeys([*(name for text in texts for name in names_in(text)), *_names_in_launch(case)]))


def _names_in_launch(case: Case) -> list[str]:
    return [name for value in case.phone.launch_arguments.values() for name in names_in(value)] if case.phone else []


def otp_key_name(name: str) -> str | None:
    """For `otp.NAME`, the name of the secret that the codes are computed from."""
    return name[len(OTP_PREFIX) :].upper() if name.lower().startswith(OTP_PREFIX) else None


class Secrets:
    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self._values: dict[str, str] = {}
        self._codes: dict[str, str] = {}
        """The one-time codes given out so far, each with its name."""
        self.on_request: dict[str, str] = {}
        """Values that apply only to a case that names them, so that they are not redacted from other cases."""
        self.add(values or {})

    def add(self, values: Mapping[str, str]) -> None:
        self._values |= {name.upper(): value for name, value in values.items()}
        self._compile()

    @classmethod
    def from_environment(cls, environ: Mapping[str, str]) -> "Secrets":
        return cls({key.removeprefix(_PREFIX): value for key, value in environ.items() if key.startswith(_PREFIX)})

    def __repr__(self) -> str:
        return f"Secrets({', '.join(self._values)})"

    def __len__(self) -> int:
        return len(self._values)

    def __contains__(self, name: str) -> bool:
        return name.upper() in self._values or otp_key_name(name) in self._values

    @property
    def names(self) -> list[str]:
        return list(self._values)

    def including(self, names: Iterable[str]) -> "Secrets":
        """A copy that also has the `on_request` secrets with these names."""
        wanted = {otp_key_name(name) or name.upper() for name in names}
        return Secrets({name: value for name, value in self.on_request.items() if name in wanted} | self._values)

    def for_case(self, case: Case) -> "Secrets":
        """A copy for one run, so that no other run's screens are searched for its one-time codes."""
        return self.including(names_in_case(case) if self.on_request else ())

    def reveal(self, name: str) -> str:
        """The secret's value, or for `otp.NAME` the current code, which is redacted from then on."""
        if name.upper() in self._values or not (key := otp_key_name(name)):
            return self._values[name.upper()]
        if not (otp := generator(self._values[key])):
            raise ValueError(f"The secret {key} is no key for one-time codes")
        if (code := current_code(otp)) not in self._codes:
            self._codes[code] = name.upper()
            self._compile()
        return code

    @property
    def hidden_texts(self) -> list[str]:
        """Every text that `redact` replaces."""
        return [text for text in (*self._values.values(), *self._codes) if text]

    def redact(self, text: str) -> str:
        """Replace each secret with `${NAME}`, including the spellings that an app or a log may give it."""
        return self._loose.sub(self._placeholder, text) if self._names else text

    def redact_exact(self, text: str) -> str:
        """Replace only exact values. Use it for text that will be typed: filling it in restores the same text."""
        return self._exact.sub(self._placeholder, text) if self._names else text

    def undefined(self, case: Case) -> list[str]:
        """The names that the case uses and that no variable, secret, fresh value or earlier step gives.

        A step gives a name with `keep` or with `Remember ... as ${name}`. A name must be in every row of `examples`.
        """
        rows = case.examples or (case.example,)
        known = {*case.variables, *case.matrix, *case.cell, *set.intersection(*map(set, rows))}
        named = [name for value in case.variables.values() for name in names_in(value)]
        for row in rows:  # A row may also name a variable that it does not set.
            in_row = (name for value in row.values() for name in names_in(value))
            named += [name for name in in_row if name in row or name not in case.variables]
        missing = [name for name in named if not self._gives(name)]
        for node in case.walk():
            if isinstance(node.step, str) and _REMEMBERS.search(node.step):
                known.update(_DEFINITION.findall(node.step))
            used = (name for text in texts_of(node.step) for name in names_in(text))
            missing += [name for name in used if not (name in known or self._gives(name) or _OF_STEP.match(name))]
            if isinstance(node.step, Call | RunCommand):
                known.update(node.step.keep)
        missing += [name for name in _names_in_launch(case) if not (name in known or self._gives(name))]
        return list(dict.fromkeys(missing))

    def _gives(self, name: str) -> bool:
        return name in self or is_fresh(name)

    def _compile(self) -> None:
        hidden = [*self._values.items(), *((name, code) for code, name in self._codes.items())]
        # The longest first, so that a secret that holds another is replaced whole.
        hidden = sorted((each for each in hidden if each[1]), key=lambda each: -len(each[1]))
        self._names = [name for name, _ in hidden]
        self._exact = self._finder([re.escape(value) for _, value in hidden], re.NOFLAG)
        self._loose = self._finder([_spellings(value) for _, value in hidden], re.IGNORECASE)

    def _finder(self, patterns: list[str], flags: re.RegexFlag) -> re.Pattern[str]:
        # A placeholder matches as itself, so that redacting twice gives the same result as once.
        placeholders = "|".join(re.escape(f"${{{name}}}") for name in self._names)
        return re.compile("|".join([f"(?i:{placeholders})", *(f"({pattern})" for pattern in patterns)]), flags)

    def _placeholder(self, match: re.Match[str]) -> str:
        return f"${{{self._names[match.lastindex - 1]}}}" if match.lastindex else match[0]


def _spellings(value: str) -> str:
    """The value as it is, escaped for a URL, JSON or markup, or grouped the way a card or phone field groups it."""
    in_json = [json.dumps(value, ensure_ascii=only_ascii)[1:-1] for only_ascii in (True, False)]
    in_markup = [html.escape(value, quote=quotes) for quotes in (True, False)]
    in_url = [quote(value), quote(value, safe=""), quote_plus(value)]
    spellings = [re.escape(text) for text in dict.fromkeys([*in_markup, *in_json, *in_url, value])]
    if len(bare := re.sub(r"[\s()-]", "", value)) >= 4:
        spellings.append(r"[\s()-]{0,2}".join(map(re.escape, bare)))
    return "|".join(spellings)
