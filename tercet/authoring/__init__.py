"""Writes plans: from a person's demonstration or from a recorded run, and repairs of a plan that has aged.
Both sources become gestures with their frames. `writer` turns those into checked steps."""
