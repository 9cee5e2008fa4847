"""Plain values (frames, actions, receipts, verdicts, events) and the ports that a machine plugs into.
It also compiles kernels, and imports nothing else of Tercet's."""
