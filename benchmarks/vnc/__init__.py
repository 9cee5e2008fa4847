"""Whether verdicts over VNC stay right with a delay and with lossy pictures."""
