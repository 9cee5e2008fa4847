"""How well controls and their states are found on the screens of third-party programs."""
