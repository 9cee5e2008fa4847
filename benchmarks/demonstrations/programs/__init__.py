"""The programs that only this benchmark uses: how each is seeded and started, and what it has stored."""
