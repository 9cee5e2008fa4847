"""macOS: capture by mss, input by Quartz events, and windows from Quartz's window list and from AppKit.
`listing` and `keys` are plain data and arithmetic, which import on any platform."""
