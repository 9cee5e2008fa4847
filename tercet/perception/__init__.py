"""Turns pixels into what a person sees in them: lines of text, their characters, and templates.
It knows nothing of sensors or verdicts. What it cannot read, it reports as doubtful."""
