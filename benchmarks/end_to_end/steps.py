"""The web job: enter two payments, look at the orders, and come back to the payments."""

from typing import Literal, NamedTuple


class Step(NamedTuple):
    verb: Literal["click", "fill", "select", "check"]
    label: str
    text: str = ""  # what a click brings onto the screen, or what a field is to hold


def _payment(payer: str, amount: str, method: str, number: int) -> list[Step]:
    return [
        Step("click", "New Payment", "Save and add another"),
        Step("fill", "Payer", payer),
        Step("fill", "Amount", amount),
        Step("select", "Method", method),
        Step("check", "Cleared"),
        Step("click", "Save", f"{number} of {number} items"),
    ]


STEPS = (
    Step("click", "Payments", "New Payment"),
    *_payment("Harbor Trading", "248.62", "Bank transfer", 3),
    *_payment("Juniper", "1375.4", "Card", 4),
    Step("click", "Orders", "Acme Holdings"),
    Step("click", "Payments", "4 of 4 items"),
)
STORED = {
    f"payments/{number}/{column}": value
    for number, row in {
        3: ("Harbor Trading", 248.62, "Bank transfer", 1),
        4: ("Juniper", 1375.4, "Card", 1),
    }.items()
    for column, value in zip(("payer", "amount", "method", "cleared"), row, strict=True)
}
