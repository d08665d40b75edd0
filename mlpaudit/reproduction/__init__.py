"""The paper's three tables, run again and set beside the printed figures."""
