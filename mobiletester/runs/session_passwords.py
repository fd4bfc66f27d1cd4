"""Text that a session types into a password field becomes a named secret, which is held in memory only."""

from collections.abc import Callable, Iterable
from itertools import count

from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets, names_in, names_in_case


class Passwords:
    def __init__(self, lab_secrets: Secrets, on_added: Callable[[Secrets], object] | None = None) -> None:
        """`on_added` is called with `secrets` after a password is added."""
        self.secrets = lab_secrets.including(())
        """The lab's secrets, and the passwords that were added here."""
        self._lab_secrets, self._on_added = lab_secrets, on_added
        self._reserved: set[str] = set()

    def reserve_names_in(self, texts: Iterable[str]) -> None:
        """Reserve the placeholder names in these texts, so that no new password gets one of them."""
        self._reserved |= {name.upper() for text in texts for name in names_in(text)}

    def add(self, value: str) -> None:
        """Add a password as a secret. The lab keeps it too, for the runs of cases that name it."""
        kept = self._lab_secrets.on_request
        names = (f"PASSWORD_{number}" if number > 1 else "PASSWORD" for number in count(1))
        free = (name for name in names if not (name in self._lab_secrets or name in kept or name in self._reserved))
        name = next((name for name in kept if kept[name] == value), None) or next(free)
        kept[name] = value
        self.secrets.add({name: value})
        if self._on_added:
            self._on_added(self.secrets)

    def named_in(self, case: Case) -> dict[str, str]:
        """The passwords of earlier sessions that the case names."""
        names = {name.upper() for name in names_in_case(case)}
        return {name: value for name, value in self._lab_secrets.on_request.items() if name in names}

    def not_in_environment(self, case: Case) -> list[str]:
        return self._lab_secrets.undefined(case)
