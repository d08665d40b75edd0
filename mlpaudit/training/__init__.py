"""The audit of a network that is trained here: one audit a run, and what the runs add up to."""
