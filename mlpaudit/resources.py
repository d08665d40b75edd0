"""Where the spec and the data sets are: inside an installed package, or beside a checkout's."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

SPEC = _ROOT / "spec"
DATASETS = _ROOT / "datasets"
