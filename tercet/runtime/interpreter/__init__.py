"""Runs a plan: conditions, loops, choices, `once` keys, reflexes, the safe state and the hand-off."""
