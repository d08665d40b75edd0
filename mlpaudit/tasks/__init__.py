"""What `audit`, `check` and `compare` do, shared by the command line (cli/) and Python (api/).

Each task takes its options as one mapping, under the names of the command's parameters. To add an
option, give it a field in `ReadOptions`, `Options` or `AuditSettings`, a parameter in cli/ and a
keyword in api/. Nothing has to pass it along, and a test fails if cli/ and api/ differ.
"""
