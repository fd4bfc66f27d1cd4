"""Words that several rules look for. In a language that they lack, those rules find nothing and the others hold."""

import re


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


ENGLISH = words("the|is|are|be|to|should|you|and|opens?|shows?|shown|visible|displayed|appears?")

TROUBLE = words(r"errors?|fail(?:s|ed|ure)|wrong|invalid|incorrect|unable to|could ?n[o'’]t|declined|denied")
"""How an app says that something did not work."""

COMPLAINT = words(rf"{TROUBLE.pattern}|warn\w*|reject\w*|refus\w*|validation|message")
"""How a tester speaks of that."""

COURTS_TROUBLE = words(rf"{COMPLAINT.pattern}|try|tries|attempts?|without|empty|blank|bad")

TOAST = words(r"toast|snack ?bar")
FLEETING = words(rf"{TOAST.pattern}|briefly|flash\w*|notification|banner")
GOING = words(r"disappear\w*|go(?:es)? away|no longer|gone|vanish\w*|dismissed|clos(?:es|ed)|waits? (?:until|for|up)")

NEGATION = re.compile(
    r"n['’]t\b|[不没沒無]|ない|ません|\b(?:not|no|none|never|nothing|neither|without|cannot|gone|away|disappear\w*|vanish\w*|"
    r"hidden|hides?|absent|missing|removed?|deleted?|clos(?:e|es|ed)|dismiss\w*|empt(?:y|ied)|clear\w*|only|out|"
    r"pas|plus|aucune?|dispar\w+|nicht|kein\w*|verschw\w+|não|desapar\w+|non|niet|geen|не|нет)\b",
    re.IGNORECASE,
)

SAME_PLACE = (
    words(r"log[ -]?in|sign[ -]?in"),
    words(r"sign[ -]?up|regist\w+|create (?:an )?account"),
    words(r"home|main|start|welcome|landing"),
    words(r"cart|basket|bag"),
    words(r"profile|account"),
    words(r"settings|preferences|options"),
)
"""Names that testers and apps use for one and the same screen."""
