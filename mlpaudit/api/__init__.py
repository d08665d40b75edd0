"""The Python API. Import its names from `mlpaudit` itself."""
