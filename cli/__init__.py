"""The `whotoask` command."""
