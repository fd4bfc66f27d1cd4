from tests.rig.appium.remote import in_background, remote  # noqa: F401
