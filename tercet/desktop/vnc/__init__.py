"""A remote screen over VNC (the RFB protocol), by vncdotool.
The protocol tells nothing of windows, focus or a person's input, so this back end has no Windows port."""
