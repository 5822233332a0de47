"""Recording decisions, writing to people, and what came of it."""
