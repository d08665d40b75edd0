"""Measurements of speed, memory and statistical behaviour. See docs/benchmarks.md."""
