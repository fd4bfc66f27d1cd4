"""What `do` and `check` answer when they get no arguments."""

from mobiletester.agent import describe_actions, describe_assertions

LITERAL_ACTIONS = (
    'Tap "Save"',
    'Long press "Photo"',
    'Tap "Later" if it appears',
    'Tap "Save" and expect an effect',
    'Tap "+" and expect no effect',
    'Type "Ada" into "Name"',
    'Set "Month" to "March"',
    'Scroll to "Help"',
    "Scroll down",
    "Swipe left",
    "Go back",
    "Press the Enter key",
    "Hide the keyboard",
    "Restart the app",
    "Open the link myapp://cart",
    "Wait 2 seconds",
)
LITERAL_CHECKS = (
    '"Saved" is visible',
    '"Error" is not visible',
    '"Done" is visible within 20 seconds',
    'Wait for "Uploading" to disappear',
    'The "Profile" screen is open',
    "The screen has no accessibility errors",
)


def actions() -> str:
    return "\n".join(
        [
            "Actions. A target is a label or an id. ref can stand for target, and otherRef for other.",
            describe_actions(),
            "A value may hold ${NAME}: a secret, a remembered value, or a fresh one such as ${fake.email}.",
            "",
            "Literal steps, for step:",
            *LITERAL_ACTIONS,
        ]
    )


def assertions() -> str:
    return "\n".join(
        [
            describe_assertions(),
            "",
            "Put each quoted text and each number of the claim in an assertion, and quote in the claim a text that "
            "must be absent. Otherwise the check is guarded: without a model, it passes only on this very screen.",
            "To count one list's rows, give within or under: role row alone also takes a tab bar's tabs.",
            'End a claim with "within 20 seconds" to wait longer.',
            "",
            "Literal claims, which need no expect:",
            *LITERAL_CHECKS,
        ]
    )
