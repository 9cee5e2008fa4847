"""From the text in a region to the one number that it shows, or the reason why it shows none."""

import re
from decimal import Decimal

from tercet.sensors.measure import Undefined

MINUSES = "-\u2212\u2013\u2010\u2011\u2012\u2014"
_PLAIN = str.maketrans(
    dict.fromkeys(MINUSES, "-") | dict.fromkeys("\u00a0\u2009\u202f", " ") | {"\u2019": "'"}
)
_CURRENCY = "$€£¥₹₩₽¢"
# Digits with whatever may stand between them. A leading point counts only where no word ends in it.
NUMERAL = re.compile(r"(?:(?<![\w.])\.)?[0-9]+(?:(?:[.,']|[ ](?=[0-9]{3}(?![0-9])))[0-9]+)*")
_NEGATIVE = re.compile(rf"(?:(?<![\w-])-[{_CURRENCY}]?|[{_CURRENCY}]-|(?:^|[:=] ?)- [{_CURRENCY}]?)$")
_SCALE = re.compile(r"([kKMB])(?![A-Za-z])| ([kK])$")
_SCALES = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9}
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\1[0-9]{3})*|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}")


def parse_number(
    text: str, *, integer: bool, digits: int | None = None, nth: int | None = None
) -> int | float | Undefined:
    """The one number in `text`, or the nth, which may stand beside a label, a unit or a currency sign."""
    text = text.translate(_PLAIN).strip()
    found = list(NUMERAL.finditer(text))
    if not found:
        return Undefined(f"the region shows {text!r}, which is no number" if text else "the region is empty")
    if nth is not None:
        if abs(nth) > len(found):
            return Undefined(f"the region shows {text!r}, which has fewer than {abs(nth)} numbers")
        found = [found[nth - (nth > 0)]]
    if len(found) > 1:
        return Undefined(f"the region shows {text!r}, which is more than one number")
    numeral, before, after = found[0].group(), text[: found[0].start()], text[found[0].end() :]
    scale = _SCALE.match(after)
    value = _value(numeral, grouping=integer and not scale)
    if value is None:
        return Undefined(f"the separators in {text!r} make no number")
    if digits is not None and sum(char.isdigit() for char in numeral) > digits:
        return Undefined(f"the region shows {text!r}, which has more than {digits} digits")
    value *= _SCALES[scale.group(1) or scale.group(2)] if scale else 1
    value *= -1 if _NEGATIVE.search(before) else 1
    if not integer:
        return float(value) + 0.0
    if value != value.to_integral_value():
        return Undefined(f"the region shows {text!r}, which is not an integer")
    return int(value)


def _value(numeral: str, grouping: bool) -> Decimal | None:
    """`grouping` settles the one ambiguous form: 1.003 is a thousand and three only as an integer."""
    if numeral.isdigit():
        return Decimal(numeral)
    if _GROUPED.fullmatch(numeral) and (grouping or numeral.count(".") != 1):
        return Decimal(re.sub("[^0-9]", "", numeral))
    parts = re.fullmatch(r"(.*)([.,])([0-9]+)", numeral)
    if parts is None:
        return None
    whole, point, fraction = parts.groups()
    if point in whole or not (whole.isdigit() or not whole or _GROUPED.fullmatch(whole)):
        return None
    return Decimal(f"{re.sub('[^0-9]', '', whole)}.{fraction}")
