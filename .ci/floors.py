"""Print pip constraints that pin each dependency to its floor in pyproject.toml."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["solver"]:
    name, floor = requirement.split(">=")
    print(f"{name}=={floor}")
