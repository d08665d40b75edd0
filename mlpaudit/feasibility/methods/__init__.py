"""The ways to find a matrix that gives the figures, or to prove that there is none."""
