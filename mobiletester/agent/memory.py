"""What `${name}` stands for in a run: the case's variables, the secrets, and values read from earlier screens."""

import re
from collections.abc import Mapping

from devices import Element, Role, Screen
from mobiletester.agent.language.matching import NUMBER, id_words, mentions
from mobiletester.agent.plans.locator import neighbours
from mobiletester.cases.secrets import PLACEHOLDER, Secrets, names_in

_MAX_PER_SCREEN = 12
_SHORTEST_ECHO = 3  # A shorter value turns up in other text by chance.


class Memory:
    def __init__(self, variables: Mapping[str, str], secrets: Secrets) -> None:
        self.secrets = secrets
        self._values = {name: secrets.redact_exact(value) for name, value in variables.items()}
        self._secret_names: set[str] = set()
        for value in self._values.values():
            self.allow_secrets_of(value)

    @property
    def values(self) -> Mapping[str, str]:
        return self._values

    def allow_secrets_of(self, text: str) -> None:
        """Only secrets that the case itself names can be typed, whatever an app's text asks a model for."""
        self._secret_names.update(name.upper() for name in names_in(text) if name in self.secrets)

    def knows(self, name: str) -> bool:
        return name in self._values or name.upper() in self._secret_names

    def remember(self, name: str, value: str) -> None:
        self._values.pop(name, None)  # The latest stands last.
        self._values[name] = value

    def remember_screen(self, prefix: str, screen: Screen) -> None:
        """Keep the figures of a screen that a later step refers to, each under the name that the screen gives it."""
        kept: dict[str, str] = {}
        for element in screen.shown:
            text = text_of(element)
            if not element.password and (NUMBER.search(text) or element.value):
                caption, value = _split_caption(text) if not element.value else (element.label, text)
                beside = (other.label for other in neighbours(element, screen) if not NUMBER.search(other.label))
                name = id_words(caption or element.id or next(beside, "value")).replace(" ", "_")[:30]
                kept.setdefault(f"{prefix}.{name}", value)
            if len(kept) == _MAX_PER_SCREEN:
                break
        for name, value in kept.items():
            self.remember(name, value)

    def as_shown(self, text: str) -> str:
        """The text as it would stand on a screen that the agent has read, where a secret is its placeholder."""
        return self.secrets.redact(self._fill(text, reveal=False))

    def as_typed(self, text: str) -> str:
        return self._fill(text, reveal=True)

    def symbolic(self, text: str, step: str) -> str:
        """Put placeholders back where a model copied their values, so that a recording holds for other values too."""
        named = names_in(step)
        for name, value in sorted(self._values.items(), key=lambda item: -len(item[1])):
            is_telling = name in named or len(value) >= _SHORTEST_ECHO
            if is_telling and mentions(text, value) and not mentions(step, value):
                pattern = rf"\$\{{[\w.]+\}}|(?P<value>(?<!\w){re.escape(value)}(?!\w|[.,]\d))"
                text = re.sub(pattern, lambda match: f"${{{name}}}" if match["value"] else match[0], text)  # noqa: B023
        return text

    def _fill(self, text: str, *, reveal: bool) -> str:
        def secret(match: re.Match[str]) -> str:
            if match["escape"]:
                return match[0][1:]
            is_open = reveal and match["name"].upper() in self._secret_names
            return self.secrets.reveal(match["name"]) if is_open else match[0]

        def variable_or_secret(match: re.Match[str]) -> str:
            if match["escape"] or match["name"] not in self._values:
                return secret(match)
            return PLACEHOLDER.sub(secret, self._values[match["name"]])

        return PLACEHOLDER.sub(variable_or_secret, text)


def text_of(element: Element) -> str:
    """What an element says: a field's content, and anything else's value or label."""
    return element.value if element.role is Role.FIELD else element.value or element.label


def _split_caption(text: str) -> tuple[str, str]:
    """`Order total: $12` as its caption and its value."""
    match = re.fullmatch(r"((?:[^\W\d]+:? )+)(\S*\d.*)", text)
    return (match[1], match[2]) if match else ("", text)
