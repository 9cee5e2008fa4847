"""The accessibility tree of the attached program, read by a process of its own so that no tick waits for it.
`port` is the runtime's side, and `walker` that process: `atspi` on Linux, and `native` elsewhere."""
