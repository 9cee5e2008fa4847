"""The escalation ladder: what to try after a refuted action, and when to give up."""
