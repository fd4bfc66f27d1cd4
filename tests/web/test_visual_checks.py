import io
import re

from PIL import Image
from playwright.async_api import expect

from devices.virtual.widgets import Icon
from tests.rig.dashboard import IN_BROWSER
from tests.web.bakery import BakeryLab

pytestmark = IN_BROWSER

LOOKS = 'The screen looks like "home"'


async def pixels(locator):
    """Chromium may first draw a scaled picture late or roughly, so this waits for two equal screenshots."""
    await locator.evaluate("area => Promise.all([...area.querySelectorAll('img')].map(each => each.decode()))")
    picture = None
    while picture != (picture := await locator.screenshot()):
        await locator.page.wait_for_timeout(100)
    return Image.open(io.BytesIO(picture)).convert("RGB")


async def test_difference_is_shown_and_stays_accepted_until_another_picture_is(visit):
    lab = await BakeryLab.start(visit)
    web, check = lab.web, lab.web.page.get_by_role("region", name="Visual check")
    await lab.show(LOOKS)
    await web.page.get_by_role("button", name="new baseline").click()
    await expect(check.get_by_role("heading")).to_have_text("This run saved the baseline")
    await expect(check.get_by_role("button")).to_have_count(1)

    lab.app.icon = Icon.BAG
    changed = await lab.show(LOOKS)
    await expect(check.locator("figcaption")).to_have_text(["Old", "New", "Difference"])
    await web.find("button", "Accept").press("Enter")
    await expect(web.find("button", "Accepted")).to_be_focused()
    await web.page.reload()
    await expect(check.get_by_role("status")).to_contain_text("The new picture is the baseline now")
    assert (changed["status"], (await lab.run(LOOKS))["status"]) == ("failed", "passed")

    lab.app.icon = Icon.CHECK
    await lab.run(LOOKS, updateBaselines=True)
    await web.page.reload()
    await expect(web.find("button", "Accept")).to_be_visible()


async def test_missing_baseline_can_be_accepted(visit):
    lab = await BakeryLab.start(visit)
    await lab.show(LOOKS, mode="replay")
    await expect(lab.web.find("heading", "There was no usable baseline")).to_be_visible()
    await lab.web.press("Accept")
    await expect(lab.web.find("button", "Accepted")).to_be_visible()
    assert (await lab.run(LOOKS, mode="replay"))["status"] == "passed"


async def test_enlarged_pictures_flip_and_slide_at_full_size(visit):
    lab = await BakeryLab.start(visit)
    web = lab.web
    await lab.run(LOOKS)
    lab.app.icon = Icon.BAG
    run = await lab.show(LOOKS)
    actual = next(each for each in run["steps"][0]["attachments"] if each["kind"] == "actual")
    file = Image.open(
        io.BytesIO((await web.served.client.get(f"/runs/{run['id']}/attachments/{actual['number']}")).content)
    )
    await web.find("button", "Enlarge: New").press("Enter")
    dialog = web.find("dialog")
    await expect(dialog.get_by_role("img")).to_have_css("width", f"{file.width}px")
    await web.page.keyboard.press("f")
    await expect(dialog.get_by_role("img")).to_have_accessible_name("Old")

    await web.press("Fit")
    layers = dialog.locator(".layers")
    await expect(layers).to_be_in_viewport(ratio=0.99)
    old = await pixels(layers)
    await layers.click()
    new = await pixels(layers)
    inside = (4, 0, old.width - 4, old.height)
    assert old.crop(inside) != new.crop(inside)
    assert file.getpixel((file.width // 2, 5))[3] == 0
    assert len(new.crop((20, 2, 40, 8)).getcolors()) > 1, "The masked status bar is hatched"

    await web.press("Slide")
    for key, expected in (("End", old), ("Home", new)):
        await web.find("slider").press(key)
        assert (await pixels(layers)).crop(inside) == expected.crop(inside)
    await layers.click()
    await expect(web.find("slider")).to_have_value(re.compile("49|50"))
    await web.page.keyboard.press("Escape")
    await expect(web.find("button", "Enlarge: New")).to_be_focused()
