"""Carries entries between the trucks' ledgers. A message takes a tick, and may be lost."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import permutations

from tercet.bench.convoy.ledger import Entry, Ledger
from tercet.worlds.randomness import uniform

SYNC_TRIES = 8  # times that the last sync sends a ledger for which no receipt comes back


class Link:
    def __init__(self, ledgers: Mapping[int, Ledger], seed: int, loss: float) -> None:
        self._ledgers, self._seed, self._loss = ledgers, seed, loss
        self._sent: Counter[tuple[int, int]] = Counter()
        self._under_way: list[tuple[int, Sequence[Entry]]] = []

    def broadcast(self, sender: int, entries: Sequence[Entry]) -> None:
        for receiver in self._ledgers:
            if receiver != sender and self._gets_through(sender, receiver):
                self._under_way.append((receiver, entries))

    def deliver(self) -> None:
        arrived, self._under_way = self._under_way, []
        for receiver, entries in arrived:
            self._ledgers[receiver].merge(entries)

    def sync(self) -> None:
        """Each sends its whole ledger to each, over the same link, until a receipt comes back."""
        self.deliver()
        for sender, receiver in permutations(self._ledgers, 2):
            for _ in range(SYNC_TRIES):
                if self._gets_through(sender, receiver):
                    self._ledgers[receiver].merge(self._ledgers[sender].entries)
                    if self._gets_through(receiver, sender):
                        break

    def _gets_through(self, sender: int, receiver: int) -> bool:
        self._sent[sender, receiver] += 1
        return uniform(self._seed, f"link {sender} {receiver}", self._sent[sender, receiver]) >= self._loss
