"""Questioning the code under test, and deciding a verdict from its answers."""
