from playwright.async_api import expect

from tests.api.test_console_cards import GOAL, NO_TEA, proposes
from tests.rig.basket import BASKET, Basket
from tests.rig.dashboard import IN_BROWSER, Dashboard
from tests.rig.model_server import ModelServer
from tests.rig.server import phone
from tests.web.test_console import expect_passed, say

pytestmark = IN_BROWSER


async def open_basket(visit, app, **options):
    web = await visit("/console", phones=[phone(apps=[app])], **options)
    await web.field("App").fill(BASKET)
    await web.press("Open console")
    return web


async def test_question_is_answered_by_key_on_the_screen_or_in_another_tab(visit):
    web = await open_basket(visit, app := Basket("Tea", "Oat milk", "Bread", "<b>Jam</b>"))
    await web.field("Step").fill(GOAL)
    await web.press("Plan")
    await expect(web.find("alert")).to_contain_text("A plan needs a model")

    await say(web, "Tap Remove")
    await expect(web.find("region", "Question")).to_contain_text('"Remove" next to "<b>Jam</b>"')
    assert await web.accessibility_faults() == []
    await web.page.keyboard.press("2")
    await expect_passed(web, 1)
    await expect(web.field("Step")).to_be_focused()

    await say(web, "Tap Remove")
    await web.press('2 on the screen: "Remove" next to "Bread"')
    await expect_passed(web, 2)

    await say(web, "Tap Remove")
    other = Dashboard(web.served, await web.page.context.new_page())
    await other.open("/console")
    await other.press("Cancel")
    await expect(web.find("region", "Question")).to_be_hidden()
    await expect(web.find("log").get_by_role("listitem")).to_contain_text(["Oat milk", "Bread", "none was chosen"])
    assert app.removed == ["Oat milk", "Bread"]


async def test_plan_is_edited_approved_fixed_and_saved_with_its_goal(visit):
    steps = ['Tap "Remove"', 'Verify "Tea" is visible', "Go back", 'Verify "3 items" is visible']
    with ModelServer([proposes(*steps, note="I assumed that the basket starts with three items.")]) as model:
        web = await open_basket(visit, Basket(), config=model.settings(), environ=model.environ)
        await web.field("Step").fill(GOAL)
        await web.press("Plan")
        await web.press("Remove step 3")
        await web.press("Move step 2 up")
        await web.press("Add a step")
        await web.page.keyboard.type(NO_TEA)
        await web.page.reload()
        await expect(web.field("Planned step 4")).to_have_value(NO_TEA)
        assert await web.accessibility_faults() == []

        await web.press("Approve and run")
        await expect(web.find("region", "Question")).to_be_visible()
        await web.find("region", "Question").get_by_role("button", name="Tea").click()
        await expect(web.find("region", "Plan")).to_contain_text("Paused at step 3")
        await web.field("Planned step 3").fill('Verify "2 items" is visible')
        await web.press("Continue")
        await expect(web.find("region", "Plan")).to_contain_text("4 of 4 steps passed.")
        await web.press("Save the case")
        await expect(web.field("Goal")).to_have_value(GOAL)
        await web.page.get_by_label("Close the console").uncheck()
        await web.press("Save")
        await expect(web.field("Step 2")).to_have_value('Tap "Remove" next to "Tea"')
