"""The time and memory of every feature, through the command and through Python."""
