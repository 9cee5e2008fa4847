"""Keyed randomness: a draw depends on its seed, purpose and counter, and on no other draw."""

import hashlib


def draw(seed: int, purpose: str, counter: int = 0) -> int:
    """64 random bits."""
    key = f"{seed}/{purpose}/{counter}".encode()
    return int.from_bytes(hashlib.blake2b(key, digest_size=8).digest())


def uniform(seed: int, purpose: str, counter: int = 0) -> float:
    """A number from 0 up to 1."""
    return (draw(seed, purpose, counter) >> 11) / (1 << 53)
