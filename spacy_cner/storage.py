"""The files of a saved `cner` component."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import srsly

FORMAT_VERSION = 1
SETTINGS, FEATURES, WEIGHTS, GRAPH = "cfg", "features.npz", "weights.safetensors", "graph.onnx"
FILE_NAMES = (SETTINGS, FEATURES, WEIGHTS, GRAPH)


def dump_settings(settings: Mapping[str, Any]) -> bytes:
    return srsly.json_dumps({"format_version": FORMAT_VERSION, **settings}, indent=2).encode()


def load_settings(data: bytes) -> dict[str, Any]:
    settings = srsly.json_loads(data)
    version = settings.pop("format_version")
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This pipeline was saved in format {version}, and this spacy-cner reads formats "
            f"up to {FORMAT_VERSION}. Upgrade spacy-cner."
        )
    return settings


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # An earlier save's graph would otherwise be run in place of the new weights.
    for name in FILE_NAMES:
        if name not in files:
            (folder / name).unlink(missing_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)


def read_files(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in FILE_NAMES if (folder / name).exists()}


def check_whole(files: Mapping[str, bytes]) -> None:
    """An untrained component has only settings, and only an exported one has a graph."""
    needed = [SETTINGS] if files.keys() <= {SETTINGS} else [SETTINGS, FEATURES, WEIGHTS]
    missing = [name for name in needed if not files.get(name)]
    if missing:
        raise OSError(
            f"The saved cner component lacks {' and '.join(missing)}. "
            "Copy or install the pipeline again."
        )
