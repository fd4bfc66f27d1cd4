"""The accessibility audit against axe-core, on the same pages in the same Chromium.

Both are compared element by element, within the display. Every third page was set aside while the rules were written.

axe-core gives no verdict on a text over a background image or a pseudo-element, or on a text of one character. After
our audit, it is asked about those texts again, with such images removed and with its options for the other two cases.
One figure leaves that second pass out. A finding of ours that it still cannot decide counts as not confirmed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.metrics import Metric
from bench.vision.audit_pages import Page, pages
from devices import Bounds, Platform
from devices.browser.device import BrowserDevice
from mobiletester.accessibility.audit import Auditor
from mobiletester.vision.frame import Frame
from tests.rig.browser.phone import in_page

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
RULES = {
    "no-name": (
        *("button-name", "input-button-name", "link-name", "label", "select-name", "summary-name"),
        *("aria-command-name", "aria-input-field-name", "aria-toggle-field-name", "aria-tab-name"),
        *("aria-progressbar-name", "aria-meter-name", "image-alt", "input-image-alt", "role-img-alt", "svg-img-alt"),
    ),
    "touch-target": ("target-size",),
    "text-contrast": ("color-contrast",),
}
"""Our rules that axe-core has too, with its names for them."""

_TARGET = 0.9
_RUN_AXE = """async rules => {
  const run = async (context, options) => {
    const results = await axe.run(context, {elementRef: true, resultTypes: ["violations", "incomplete"], ...options})
    return ["violations", "incomplete"].flatMap(kind => results[kind].flatMap(rule => rule.nodes.map(node => (
      {rule: rule.id, kind, element: node.element ?? axe.utils.shadowSelect(node.target[0]), html: node.html}
    ))))
  }
  const first = await run(document, {runOnly: rules})
  const isOpen = each => each.kind == "incomplete" && each.rule == "color-contrast"
  const open = new Set(first.filter(isOpen).map(each => each.element))

  const sheet = new CSSStyleSheet()
  sheet.replaceSync("* { background-image: none !important }")
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet]
  const options = {...axe._audit.checks["color-contrast"].options, ignorePseudo: true, ignoreLength: true}
  const checks = {"color-contrast": {options}}
  const second = (await run(document, {runOnly: ["color-contrast"], checks})).filter(each => open.has(each.element))

  return [...first.filter(each => !isOpen(each)), ...second].map(({rule, kind, element, html}) => {
    const {left, top, right, bottom} = element.getBoundingClientRect()
    return [rule, kind, [left, top, right, bottom].map(Math.round), html, open.has(element) && rule == "color-contrast"]
  })
}"""


@dataclass(frozen=True, slots=True)
class Flag:
    rule: str
    area: Bounds
    what: str
    is_from_second_pass: bool = False

    def matches(self, other: "Flag") -> bool:
        """For contrast, axe-core gives the element and we give the text in it."""
        areas = self.area.area, other.area.area
        whole = min(areas) if self.rule == "text-contrast" else max(areas)
        return self.rule == other.rule and 2 * self.area.clip(other.area).area >= whole > 0


@dataclass(frozen=True, slots=True)
class Comparison:
    ours: list[Flag]
    violations: list[Flag]
    undecided: list[Flag]
    """What axe-core leaves to a person, such as a text that another element overlaps."""

    def first_pass(self) -> "Comparison":
        later = [flag for flag in self.violations if flag.is_from_second_pass]
        return Comparison(self.ours, [flag for flag in self.violations if flag not in later], self.undecided + later)

    def outcomes(self) -> Iterator[tuple[str, Flag]]:
        for flag in self.violations:
            yield "found" if any(map(flag.matches, self.ours)) else "missed", flag
        for flag in self.ours:
            if any(map(flag.matches, self.violations)):
                yield "confirmed", flag
            else:
                yield "undecided" if any(map(flag.matches, self.undecided)) else "unconfirmed", flag


def figures() -> Iterator[Metric]:
    compared = [(is_set_aside(number), compare(page)) for number, page in enumerate(pages())]
    every, aside = [each for _, each in compared], [each for is_aside, each in compared if is_aside]
    yield _figure(f"Audit against axe-core, {len(every)} pages", every, list(RULES), is_target=True)
    yield _figure(f"The same, on the {len(aside)} pages set aside", aside, list(RULES), is_target=True)
    at_once = [each.first_pass() for each in every]
    yield _figure("The same, all pages, without axe-core's second pass", at_once, list(RULES), is_target=False)
    for rule in RULES:
        yield _figure(f"The same, all pages, {rule}", every, [rule], is_target=False)


def is_set_aside(number: int) -> bool:
    return number % 3 == 2


def compare(page: Page) -> Comparison:
    page.open()
    screen = page.device.screen()
    audit = Auditor(Platform.WEB, page.app).audit(screen, Frame(page.device.screenshot(), screen))
    sides = (screen.bounds.width, screen.bounds.height) * 2
    ours = [
        Flag(each.rule, Bounds(*(round(part * side) for (_, part), side in zip(box, sides, strict=True))), each.element)
        for each in audit.findings
        for box in each.boxes
        if each.rule in RULES
    ]
    return Comparison(ours, *ask_axe(page.device, page.app, screen.bounds))


def ask_axe(device: BrowserDevice, app: str, display: Bounds) -> tuple[list[Flag], list[Flag]]:
    """The violations that axe-core finds within the display, and what it cannot decide. It restyles the page."""
    assert AXE.is_file(), "axe-core is not installed. Run `make install`."
    in_page(device, app, f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
    our_names = {name: rule for rule, names in RULES.items() for name in names}
    theirs: dict[str, list[Flag]] = {"violations": [], "incomplete": []}
    for name, kind, box, html, is_second in in_page(device, app, _RUN_AXE, list(our_names)):
        if display.holds(Bounds(*box).centre):
            theirs[kind].append(Flag(our_names[name], Bounds(*box).clip(display), html, is_second))
    return theirs["violations"], theirs["incomplete"]


def _figure(name: str, comparisons: Sequence[Comparison], rules: Sequence[str], *, is_target: bool) -> Metric:
    count = Counter(outcome for each in comparisons for outcome, flag in each.outcomes() if flag.rule in rules)
    theirs, ours = count["found"] + count["missed"], count["confirmed"] + count["undecided"] + count["unconfirmed"]
    value = (
        f"{_share(count['found'], theirs)} of its findings; {_share(count['confirmed'], ours)} of ours confirmed, "
        f"and it cannot decide {count['undecided']}"
    )
    is_met = count["found"] >= _TARGET * theirs > 0 and count["confirmed"] >= _TARGET * ours
    return Metric(name, value, f"at least {_TARGET:.0%} each", is_met) if is_target else Metric(name, value)


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "0 of 0"
