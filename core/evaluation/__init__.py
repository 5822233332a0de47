"""How well a ranking does on the user's own labels, and both papers' studies. Everything comes out as `Finding`s."""
