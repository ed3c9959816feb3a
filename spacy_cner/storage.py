"""The files of a saved `cner` component."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

FORMAT_VERSION = 2  # 1 is the same, with no word clusters and no calibration
SETTINGS, FEATURES, WEIGHTS, GRAPH = "cfg", "features.npz", "weights.safetensors", "graph.onnx"
TOK2VEC, DICTIONARY = "tok2vec", "dictionary.json"
FILE_NAMES = (SETTINGS, FEATURES, WEIGHTS, GRAPH, TOK2VEC, DICTIONARY)


def add_settings(files: Mapping[str, bytes], settings: Mapping[str, Any]) -> dict[str, bytes]:
    """The settings file is stamped with the format, and with the other files' sizes."""
    sizes = {name: len(data) for name, data in files.items()}
    stamped = {"format_version": FORMAT_VERSION, "file_sizes": sizes, **settings}
    # srsly would write an encoder's epsilon, 1e-12, as 0.
    return {**files, SETTINGS: json.dumps(stamped, indent=2).encode()}


def read_settings(files: Mapping[str, bytes]) -> dict[str, Any]:
    """Refuses a newer format, and files that are missing or cut short."""
    if not files.get(SETTINGS):
        raise _damaged(SETTINGS)
    settings = json.loads(files[SETTINGS])
    version = settings.pop("format_version")
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This pipeline was saved in format {version}, and this spacy-cner reads formats "
            f"up to {FORMAT_VERSION}. Upgrade spacy-cner."
        )
    for name, size in settings.pop("file_sizes").items():
        if len(files.get(name, b"")) != size:
            raise _damaged(name)
    return settings


def _damaged(name: str) -> OSError:
    return OSError(
        f"The cner component's {name} is missing or damaged. Copy or install the pipeline again."
    )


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
