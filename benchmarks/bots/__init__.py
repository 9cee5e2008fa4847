"""The two example bots on their real games, while some of their input is lost without a trace."""
