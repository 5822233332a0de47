"""The analyst's tabs of both ranking pages, and the choice of method."""
