"""Does a score mean anything? Intervals, baselines and tests."""
