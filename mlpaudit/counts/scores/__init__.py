"""A classifier's scores (probabilities, logits or confidences), kept row by row."""
