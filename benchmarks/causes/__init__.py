"""Verdicts and causes on third-party programs, through the live `act`. See docs/causes.md."""
