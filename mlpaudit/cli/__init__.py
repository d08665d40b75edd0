"""The commands: one module each, with a function called `command` and no logic."""
