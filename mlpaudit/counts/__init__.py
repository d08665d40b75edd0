"""Rows become counts here, once. Everything else reads these immutable values."""
