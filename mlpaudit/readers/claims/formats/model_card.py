"""The `model-index` in a Hugging Face model card's metadata."""

from collections.abc import Iterator
from typing import Any

from mlpaudit.errors import InputError
from mlpaudit.readers.claims.formats.html import PlaceOfLine
from mlpaudit.readers.claims.layout import CellGrid, GridCell, refuse_too_many_cells


def card_grids(metadata: str, place_of: PlaceOfLine) -> Iterator[CellGrid]:
    """One grid for each result. The YAML is left as nodes, so figures keep their digits."""
    if "model-index" not in metadata and "model_index" not in metadata:
        return
    import yaml

    try:
        card = _fields(yaml.compose(metadata, Loader=yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        problem = " ".join(str(error).split())
        raise InputError(f"its metadata is not valid YAML ({problem}). Correct it.") from error
    size = 0
    for model in _items(card.get("model-index") or card.get("model_index")):
        for result in _items(model.get("results")):
            metrics = _items(result.get("metrics") or result.get("metric"))
            refuse_too_many_cells(size := size + 1 + 2 * len(metrics), place_of(1))
            rows = [_row(metric, place_of) for metric in metrics if _text(metric, "value")]
            data_set = _fields(result.get("dataset"))
            names = (_text(model, "name"), _text(data_set, "name"), _text(data_set, "split"))
            if rows:
                caption = ", ".join(filter(None, names))
                yield CellGrid(rows, rows[0][1].place, caption, False, data_set=_test_set(data_set))


def _row(metric: dict[str, Any], place_of: PlaceOfLine) -> list[GridCell]:
    """A metric's name says more than its type: `F1 Macro` has the type `f1`."""
    place = place_of(metric["value"].start_mark.line + 2)
    name = _text(metric, "name") or _text(metric, "type")
    return [GridCell(name, place), GridCell(_text(metric, "value"), place)]


def _test_set(data_set: dict[str, Any]) -> tuple[str, ...]:
    """`glue/mrpc:validation`, and the same without the configuration. A split must be named."""
    name, split = _text(data_set, "type").rpartition("/")[2], _text(data_set, "split")
    config = _text(data_set, "config") or _text(data_set, "args")
    return (f"{name}/{config}:{split}", f"{name}:{split}") if name and split else ()


def _fields(node: Any) -> dict[str, Any]:
    pairs = node.value if node and node.id == "mapping" else []
    return {key.value: value for key, value in pairs if key.id == "scalar"}


def _items(node: Any) -> list[dict[str, Any]]:
    """The mappings in a list, or the one that stands in its place."""
    return list(map(_fields, node.value if node and node.id == "sequence" else [node]))


def _text(fields: dict[str, Any], key: str) -> str:
    return str(fields[key].value) if key in fields and fields[key].id == "scalar" else ""
