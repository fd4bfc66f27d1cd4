import pytest

from devices import AppState, Obstacle, Point, Role
from tests.devices.conformance.probe import APP

pytestmark = pytest.mark.slow

SHEET = "position: absolute; inset: 0"


@pytest.mark.parametrize(
    "body",
    [
        '<p style="display: none">Paid</p>',
        '<p style="visibility: hidden">Paid</p>',
        '<div style="opacity: 0"><p>Paid</p></div>',
        '<span style="opacity: 0">Paid</span>',
        '<div aria-hidden="true"><p>Paid</p></div>',
        '<div style="height: 0; overflow: hidden"><p>Paid</p></div>',
        '<p style="position: absolute; width: 1px; height: 1px; overflow: hidden">Paid</p>',
        '<p style="position: fixed; left: -500px">Paid</p>',
        '<p style="margin-top: 2000px">Paid</p>',
        '<div style="height: 50px; overflow: auto"><p style="margin-top: 200px">Paid</p></div>',
        "<details><summary></summary>Paid</details>",
        f'<p>Paid</p><div style="{SHEET}; background: white"></div>',
        f'<div style="{SHEET}; z-index: 1; background: white"></div><button>Paid</button>',
        '<p>Paid</p><div role="dialog" aria-modal="true" style="position: fixed; inset: 600px 0 0">Sure?</div>',
        f'<div style="{SHEET}; background: white">Paid</div><div style="{SHEET}; background: white"></div>',
    ],
)
def test_text_that_nobody_can_see_is_not_shown(page, body):
    assert "Paid" not in page(body).labels


@pytest.mark.parametrize(
    "body",
    [
        '<div style="display: contents"><p>Paid</p></div>',
        '<div style="visibility: hidden"><p style="visibility: visible">Paid</p></div>',
        '<div style="height: 0; overflow: hidden"><p style="position: absolute">Paid</p></div>',
        '<div style="height: 0; overflow: auto"><p style="position: fixed">Paid</p></div>',
        f'<p>Paid</p><div style="{SHEET}; background: #0002"></div>',
        f'<p>Paid</p><div style="{SHEET}; z-index: -1; background: white"></div>',
        f'<div style="{SHEET}; background: white">Back</div><p style="position: relative; margin-top: 90px">Paid</p>',
        '<p>Paid</p><div style="position: fixed; inset: 0; padding-top: 600px">Saved</div>',
        '<p>Paid</p><div role="dialog" style="position: fixed; bottom: 0">Cookies?</div>',
        "<style>p::before { content: 'Paid' }</style><p></p>",
        "<div></div><script>document.querySelector('div').attachShadow({mode: 'closed'}).append('Paid')</script>",
    ],
)
def test_text_that_can_be_seen_is_never_taken_for_absent(page, body):
    assert "Paid" in page(body).labels


def test_a_sentence_in_pieces_is_one_text(page):
    page('<p><b>11</b> items<!-- --> <i style="text-transform: uppercase">left</i></p><p>One<br>two</p>')
    assert page.labels == ["11 items LEFT", "One\ntwo"]


def test_controls_have_their_roles_names_and_states(page, device):
    page("""<div style="display: grid; gap: 60px; margin-top: 200px; justify-items: start">
      <input aria-label="Town" placeholder="Lisbon" value="Porto">
      <div contenteditable aria-label="Notes">Ring <b>twice</b></div>
      <input type="checkbox" aria-label="Gift" style="opacity: 0" checked>
      <div role="tab" aria-selected="true">Inbox</div>
      <div style="cursor: pointer"><div>Open</div></div>
      <input type="submit" value="Send" disabled>
      <progress></progress></div>""")
    town, notes, gift, inbox, _, send, _ = shown = device.screen().shown
    assert [(element.role, element.label) for element in shown] == [
        (Role.FIELD, "Town"),
        (Role.FIELD, "Notes"),
        (Role.CHECKBOX, "Gift"),
        (Role.TAB, "Inbox"),
        (Role.BUTTON, "Open"),
        (Role.BUTTON, "Send"),
        (Role.SPINNER, ""),
    ]
    assert (town.detail, town.value, notes.value) == ("Lisbon", "Porto", "Ring twice")
    assert (gift.checked, inbox.selected, send.enabled) == (True, True, False)


def test_a_listener_for_a_whole_list_does_not_make_it_a_button(page):
    page('<ul onclick="void 0" style="margin-top: 200px"><li>Milk<li>Eggs</ul>')
    assert [page.find(label).role for label in ("Milk", "Eggs")] == [Role.TEXT, Role.TEXT]


def test_a_document_scrolls_under_its_fixed_bar(page, device):
    page("""<button style="margin: 1000px 0 2000px" onclick="window.hit = true">Far</button>
      <div style="position: fixed; inset: 0 0 auto; height: 60px; background: white">Bar</div>""")
    far = page.find("Far")
    assert far.obstacle is Obstacle.OFF_SCREEN
    assert [(holder.role, holder.scrollable) for holder in device.screen().ancestors(far)] == [(Role.LIST, True)]
    device.swipe(Point(200, 700), Point(200, 200), 0.5)
    page.tap("Far")
    assert page.ask("hit")
    page.ask("scrollTo(0, 1000)")
    assert page.labels == ["Bar"]


def test_a_tap_lands_on_a_page_that_is_shrunk_to_fit(page, device):
    page('<button style="margin: 1500px 0 0 900px" onclick="window.hit = true">Far</button>', head="").tap("Far")
    assert device.screen().bounds.width >= 980
    assert page.ask("hit")


def test_a_page_can_be_read_while_the_next_one_replaces_it(page, device, site):
    site.files["/next.html"] = (
        "<script>let n = +location.search.slice(1); if (n < 8) location.search = n + 1</script>On"
    )
    page('<a href="next.html">Go</a>').tap("Go")
    while "/next.html?8" not in site.requests or page.labels != ["On"]:
        device.screen()
        device.screenshot()
    assert device.health(APP).state is AppState.IN_FRONT


def test_markup_digest_ignores_the_styles_that_a_touch_leaves_but_not_a_new_class(page):
    style = "<style>button:hover, button:focus { background: navy } .liked { background: red }</style>"
    page(f"""{style}<button>Dead</button><button onclick="this.className = 'liked'">Like</button>""")
    picture, digest = page.device.screenshot().data, page.device.markup_digest()
    page.tap("Dead")
    assert page.device.screenshot().data != picture
    assert page.device.markup_digest() == digest
    page.tap("Like")
    assert page.device.markup_digest() not in (digest, None)


def test_page_with_a_canvas_has_no_markup_digest(page):
    assert page("<canvas></canvas>").device.markup_digest() is None


@pytest.mark.parametrize(
    ("backdrop", "takes_taps"),
    [("background: #000b", False), ("background: #000b; pointer-events: none", True)],
)
def test_control_beneath_a_backdrop_is_shown_and_takes_taps_only_if_they_pass_through(page, backdrop, takes_taps):
    style = f"<style>div::before {{ content: ''; position: fixed; inset: 0; {backdrop} }}</style>"
    page(f'{style}<button>Delete</button><div><button style="position: relative">Close</button></div>')
    assert page.labels == ["Delete", "Close"]
    assert (page.find("Delete").tappable, page.find("Close").tappable) == (takes_taps, True)
