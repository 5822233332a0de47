"""Asks, and the workspace that turns one into a short list, with or without a saved project."""

from core.asks.ask import Ask, Job, Message, Method
from core.asks.conditions import Condition
from core.asks.decisions import Decisions, Status
from core.asks.shortlist import ShortList
from core.asks.workspace import Workspace

__all__ = ["Ask", "Condition", "Decisions", "Job", "Message", "Method", "ShortList", "Status", "Workspace"]
