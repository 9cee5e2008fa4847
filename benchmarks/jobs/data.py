"""The orders that the programs are seeded with. Customers come in families with nearly the same name."""

import random
from typing import NamedTuple

FAMILIES = "Acme Borealis Cobalt Delta Evergreen Fjord Granite Harbor Juniper Meridian Summit Zenith"
# The bare name is neither first nor last, so that taking the first or the last partial match goes wrong.
NAMES = ("{} Holdings", "{} Tools", "{}", "{} Trading", "New {}")
CITIES = ("Bergen", "Bristol", "Geneva", "Leeds", "Lisbon", "Lyon", "Porto", "Turin", "Utrecht")
STATUSES = ("Open", "Paid", "Partly paid", "Shipped", "Overdue")
METHODS = ("Cash", "Card", "Bank transfer", "Bank draft")
NOTE = "Acme: 40 hex bolts, to Leeds\nAcme Holdings: 12 brass valves, to Lyon\n"
PASSWORD = "sample-password"  # of the seeded logins, which last for one run


class Order(NamedTuple):
    id: int
    customer: str
    city: str
    quantity: int
    amount: float
    status: str
    urgent: bool


def _orders() -> dict[str, Order]:
    chance = random.Random(1)
    customers = [name.format(family) for family in FAMILIES.split() for name in NAMES]
    return {
        customer: Order(
            id=1001 + index,
            customer=customer,
            city=chance.choice(CITIES),
            quantity=chance.randint(2, 120),
            amount=chance.randint(10_000, 400_000) / 100,
            status=chance.choice(STATUSES),
            urgent=chance.random() < 0.3,
        )
        for index, customer in enumerate(customers)
    }


ORDERS = _orders()  # by customer
