"""Ranking from what people did: their record in numbers, the forecast that is learned from it, and the facts."""
