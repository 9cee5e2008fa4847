"""Trains the networks that find controls and their states. docs/training-controls.md describes how."""
