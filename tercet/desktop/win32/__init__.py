"""Windows 10 and 11: capture by Desktop Duplication or GDI, input by SendInput, and its echo by Raw Input.
The modules that do not use `api` import on any platform."""
