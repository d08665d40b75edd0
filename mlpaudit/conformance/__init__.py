"""The spec's examples and laws as a kit, for our own measures and for anyone else's."""
