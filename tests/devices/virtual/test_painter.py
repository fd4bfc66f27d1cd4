from devices import Orientation, Screenshot
from devices.screenshot import is_black
from devices.virtual import Display
from devices.virtual.widgets import Button, Field, List, Page, Text


def picture(phone):
    return Screenshot(phone.screenshot()).image()


def colour_at(phone, point):
    image = picture(phone)
    scale = image.width / phone.bounds.width
    return image.getpixel((point.x * scale, point.y * scale))


def test_picture_is_in_pixels_and_turns_with_the_phone(stage):
    phone = stage(lambda _: Page("Home"), display=Display(300, 600, 2))
    assert picture(phone).size == (600, 1200)
    phone.rotate(Orientation.LANDSCAPE)
    assert picture(phone).size == (1200, 600)


def test_row_is_painted_where_it_is_placed_and_only_inside_its_list(stage):
    buttons = List([Button(f"Size {n}") for n in range(1, 6)], height=128, keeps_rows=True)
    phone = stage(lambda _: Page("Home", [buttons]))
    assert colour_at(phone, phone.locate("Size 2").at(0.1, 0.5)) != (255, 255, 255)
    assert colour_at(phone, phone.locate("Size 4").at(0.1, 0.5)) == (255, 255, 255)


def test_secure_page_is_black(stage):
    assert is_black(picture(stage(lambda _: Page("Card", [Text("4242")], secure=True))))
    assert not is_black(picture(stage(lambda _: Page("Card", [Text("4242")]))))


def test_picture_is_painted_again_only_when_the_page_changes(stage):
    phone = stage(lambda app: Page("Clock", [Text(f"{app.now:.0f} s"), Button("Stop", lambda: None)]))
    first = phone.screenshot()
    assert phone.screenshot() is first
    phone.wait(1)
    assert phone.screenshot() != first


def test_any_text_can_be_painted(stage):
    phone = stage(lambda _: Page("Two\nlines", [Field("Notes"), Button("A\nB"), Text("")]))
    before = phone.screenshot()
    phone.fill("Notes", "東京 🙂\n\x00" * 2000)
    assert phone.screenshot() != before
