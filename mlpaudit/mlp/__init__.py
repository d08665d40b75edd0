"""The paper's network: its data, its splits, its kernel and its repeated runs."""
