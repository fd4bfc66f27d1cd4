"""Which of the walk's moves a case repeats."""

from unittest.mock import AsyncMock, MagicMock

from devices.virtual.widgets import Button, Field, Page, Text
from mobiletester.runs.case_export import PassedStep
from mobiletester.runs.explore.graph import Graph, Move, Outcome, Transition, Verb
from mobiletester.runs.explore.replays import steps_of
from mobiletester.runs.explore.routes import Routes
from mobiletester.runs.explore.smoke import SmokeWriter
from tests.explore.test_states import view_of


def test_a_case_fills_a_form_that_the_walk_once_found_filled():
    graph = Graph()
    form = graph.start = graph.states.place(view_of(Page("Join", [Field("Name"), Button("Send", print)])))
    done = graph.states.place(view_of(Page("Welcome", [Text("You are in")])))
    submit = Move(Verb.SUBMIT, next(key for key, each in form.first.controls.items() if not each.is_field))
    graph.offers[form][submit] = None
    typing, tap = PassedStep('Type "Ada" into "Name"'), PassedStep('Tap "Send"')
    for steps in ((typing, tap), (tap,)):
        graph.add(Transition(form, submit, Outcome.CHANGED, done, steps, None))
    assert steps_of(Routes(graph, for_cases=True).to(done)) == [typing, tap]


async def test_a_move_that_fails_only_the_second_time_in_a_route_still_serves_other_cases():
    graph, last = Graph(), None
    pages = {name: Page(name, [Button(f"Open {name}", print)]) for name in ("Home", "Shop", "Added", "Receipt")}
    home, shop, added, receipt = (graph.states.place(view_of(page)) for page in pages.values())
    graph.start = home
    for source, target in ((home, shop), (shop, added), (added, home), (home, shop), (shop, receipt)):
        move, steps = Move(Verb.TAP, target.name), (PassedStep(f'Tap "To {target.name}"'),)
        graph.offers[source].setdefault(move, last)
        writes = last.writes_after if last else ()
        last = Transition(source, move, Outcome.CHANGED, target, steps, last, is_write=target is added, writes=writes)
        graph.add(last)
    kept = []

    def replay(name, goal, tag, steps):
        taps = [number for number, step in enumerate(steps) if step.text == 'Tap "To Shop"']
        kept.extend(step.text for step in steps if len(taps) < 2)
        return MagicMock(has_passed=len(taps) < 2, failed_at=taps[1] if taps[1:] else None)

    replayer = MagicMock(run=AsyncMock(side_effect=replay))
    await SmokeWriter(graph, Routes(graph, for_cases=True), replayer, MagicMock(), ()).write(print, ())
    assert 'Verify the "Shop" screen is visible' in kept
