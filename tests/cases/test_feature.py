import pytest

from mobiletester.cases.case import CaseError
from mobiletester.cases.files import parse_cases


def read(text, package="com.shop.app"):
    return parse_cases("a.feature", text.encode(), package=package)


def test_a_scenario_has_its_background_tags_and_tables(sample):
    pay = read(sample("shop.feature"), None)[0]
    assert (pay.title, pay.package_name, pay.tags) == ("Café: Pay", "com.shop.app", ("shop", "smoke"))
    assert pay.steps == (
        'Given I am signed in as "zoë"',
        "When I tap Pay",
        "When I fill in the form [Name | Zoë] [Code | 007]",
        'Then I see "Paid"',
        'Then I do not see "Error"',
    )


def test_each_row_of_an_outline_is_a_case_under_its_rule(sample):
    _, half, free = read(sample("shop.feature"))
    assert half.steps[1:] == ("Given the cart has one item", 'When I enter "HALF"', "Then the total is 1.10")
    assert (free.title, free.tags) == ("Café: Vouchers: Redeem FREE (0.00)", ("shop", "cheap"))


def test_another_language_gets_english_keywords():
    text = "# language: de\nFunktionalität: Kasse\nSzenario: Zahlen\nWenn ich zahle\nDann sehe ich A\nAber nicht B"
    assert read(text)[0].steps == ("When ich zahle", "Then sehe ich A", "Then nicht B")


def test_tags_give_settings_and_the_nearest_wins():
    (case,) = read("@platform:ios @reset:true\nFeature: F\n@platform:android\nScenario: S\n* Back")
    assert (case.platform, case.reset, case.tags, case.steps) == ("android", True, (), ("Back",))


def test_a_doc_string_joins_its_step():
    assert read('Feature: F\nScenario: S\nWhen I type\n"""\na\nb\n"""')[0].steps == ('When I type "a\nb"',)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings_line_endings_and_tabs_change_nothing(sample, encoding):
    clean = sample("shop.feature")
    saved = clean.replace("\n", "\r\n").replace("  ", "\t").encode(encoding)
    assert parse_cases("a.FEATURE", saved) == read(clean)


def test_no_break_spaces_change_nothing(sample):
    assert read(sample("shop.feature").replace(" ", "\xa0")) == read(sample("shop.feature"))


def test_a_description_is_no_step():
    assert read("Feature: F\nScenario: S\nThe user has a card.\n\nWhen I pay")[0].steps == ("When I pay",)


OUTLINE = "Feature: F\nScenario Outline: S\nThen I do not see <error>\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Feature: F\nScenario: S\ngiven I pay\nThen it is paid", 3, "would skip 'given I pay'"),
        ("Feature: F\nScenario: S\nWhen I pay\nthen it is paid", 4, "not valid Gherkin"),
        ("Feature: F\nscenario: A\nWhen I pay\nScenario: B\nWhen I go", 2, "would skip 'scenario: A'"),
        ("Feature: F\nWhen I pay\nThen it is paid\nScenario: B\nWhen I go", 1, "must follow a `Scenario:`"),
        ("Feature: F\nScenario: S\nGievn I pay\nThen it is paid", 3, "would skip 'Gievn I pay'"),
        ("Feature: F\nBackground:\n1. Given I pay\nScenario: S\n* Back", 3, "would skip '1. Given I pay'"),
        ("Feature: F\nScenario: S", 2, "has no steps"),
        ("# language: xx\nFeature: F", 1, "Language not supported"),
        (OUTLINE, 2, "has no examples"),
        (OUTLINE + "Examples:\n| Error |\n| a |", 3, "no column for <error>. Did you mean <Error>"),
        (OUTLINE + "Examples:\n| error | error |\n| a | b |", 5, "same name"),
        (OUTLINE + "Examples:\n| error |\n| a | b |", 6, "inconsistent cell count"),
        ("Feature: F\nScenario: S\n" + "* Back\n" * 501, 2, "may have 500 steps"),
        ("Feature: F\nScenario: S\n* Back\n* " + "x" * 10_001, 4, "limit is 10,000"),
        ("Feature: F\nScenario: S\n* Back\n* " + "x" * 30_000, 4, "characters"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_faulty_gherkin_is_refused_with_file_line_and_cause(text, line, cause):
    with pytest.raises(CaseError, match=rf"^a\.feature, line {line}: .*{cause}"):
        read(text)


def test_a_feature_must_name_its_app():
    with pytest.raises(CaseError, match="line 2: No app is named"):
        read("Feature: F\nScenario: S\n* Back", None)


def test_an_outline_that_multiplies_without_bound_is_refused(refused_cheaply):
    steps = f"* {'x' * 9000} <n>\n" * 100
    refused_cheaply(
        "Split the file", read, f"Feature: F\nScenario Outline: S\n{steps}Examples:\n|n|\n" + "|1|\n" * 1000
    )
