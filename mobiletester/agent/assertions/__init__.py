"""What a screen should show. A selector finds things and a matcher tests them, as in Playwright.

Each matcher is a class: its fields, its line in the prompt, and how it is evaluated. docs/extending.md shows how to
add one.
"""

from functools import reduce
from operator import or_
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from mobiletester.agent.assertions.assertion import Assertion

# Each is `module:Class` in this package, in the order of the model's instructions.
_CLASSES = (
    "presence:Shown",
    "presence:Absent",
    "presence:Count",
    "presence:State",
    "values:Equals",
    "values:Contains",
    "values:Matches",
    "values:Empty",
    "values:Compare",
    "order:InOrder",
    "order:Before",
    "order:Sorted",
    "order:Distinct",
    "position:Position",
    "presence:ScreenOpen",
    "presence:Unchanged",
    "clipboard:Clipboard",
    "accessible:Accessible",
    "looks_like:LooksLike",
)

if TYPE_CHECKING:
    AnyAssertion = Assertion
else:
    _union = reduce(or_, (resolve_name(f"{__name__}.{each}") for each in _CLASSES))
    AnyAssertion = Annotated[_union, Field(discriminator="matcher")]
