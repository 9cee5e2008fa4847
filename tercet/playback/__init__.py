"""Joins the engine to a recording: writes a run down as it goes, and runs or judges it again from the file.
The file itself is the job of `tercet.recording`, which knows nothing of the engine."""
