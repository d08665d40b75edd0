"""What the spec says the answer is: expected values, worked examples and laws."""
