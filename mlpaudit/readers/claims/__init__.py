"""Reported figures for `check`: claims files, and reports as tools print them."""
