import pytest

from tercet.sensors.numerals import parse_number
from tests.perception.scenes import why


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 1003) for text in ("1,003", "1.003", "1 003", "1'003", "1\u202f003", "01003")],
        *[(text, -5) for text in ("-5", "\u22125", "-$5", "$-5", "HP: -5", "(-5)")],
        ("12.5K", 12500),
        ("1.250M", 1_250_000),
        ("5 MB", 5),
        ("12km", 12),
        ("1,23,456", 123456),
        ("3.0", 3),
        ("Level-3", 3),
        ("No.5", 5),
    ],
)
def test_integers(text, value):
    assert parse_number(text, integer=True) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1.003", 1.003),
        ("1,003", 1003),
        ("1.250,50 €", 1250.5),
        ("$1,250.50", 1250.5),
        ("3,5", 3.5),
        (".5", 0.5),
    ],
)
def test_decimals(text, value):
    assert parse_number(text, integer=False) == value


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *[(text, "more than one number") for text in ("30/100", "12:30", "12 34", "1e5")],
        *[(text, "not an integer") for text in ("3.5", "0.125", "1234.567")],
        *[(text, "separators") for text in ("1.2.3", "12,34,5")],
        ("N/A", "no number"),
        ("", "empty"),
    ],
)
def test_what_is_no_integer_says_why(text, reason):
    assert reason in why(parse_number(text, integer=True))
