"""Bringing people and evidence in."""
