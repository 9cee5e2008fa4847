"""Wayland: the wlroots protocols for sway and its kin, and the desktop portal for GNOME and KDE.
It needs the extra `wayland`."""
