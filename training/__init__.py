"""Draws lines of screen text with exact labels, and trains the screen-text network on them.
docs/training.md describes the steps. PyTorch is needed here only."""
