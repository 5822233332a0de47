"""Everything that ranks people. Nothing here draws a page."""
