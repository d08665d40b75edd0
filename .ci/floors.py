"""Print pip constraints that pin each dependency to its floor in pyproject.toml."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["solver"] + extras["pdf"] + extras["plot"]:
    name, floor = requirement.split(">=")
    print(f"{name}=={floor}")
print("pandas<3.1")  # later ones warn of what the oldest Narwhals does, which fails strict tests
