"""Reaching the code under test: a Python function, or a program in any language."""
