"""Simulations and reference code that the tests and the benchmarks share."""
