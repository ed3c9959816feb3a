"""Loading and exporting whole pipelines."""

import hashlib
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.util import get_package_path, is_package

from .component import Cner
from .install import INSTALL_PIPELINE, SHIPPED_PIPELINE


def load_pipeline(name: str) -> Language:
    is_installed = name.isidentifier() and is_package(name)
    folder = get_package_path(name) if is_installed else Path(name)
    if not (folder / ("meta.json" if is_installed else "config.cfg")).is_file():
        if name == SHIPPED_PIPELINE:
            raise OSError(f"{name} is not installed. {INSTALL_PIPELINE}")
        raise OSError(
            f"'{name}' is neither an installed pipeline nor a folder with a config.cfg, such as "
            "the model-best that training writes. Install a package's folder with pip."
        )
    return spacy.load(name)


def find_components(nlp: Language, name: str) -> list[Cner]:
    components = [component for _, component in nlp.components if isinstance(component, Cner)]
    if not components:
        raise ValueError(f"'{name}' has no cner component.")
    return components


def digest_pipeline(nlp: Language) -> str:
    """Of the files that it was loaded from."""
    digest = hashlib.sha256()
    for path in sorted(Path(str(nlp.path)).rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def export_pipeline(name: str, output: Path, *, int8: bool = False) -> None:
    """Save a copy whose `cner` components run on ONNX Runtime, and keep their trainable weights."""
    nlp = load_pipeline(name)
    for component in find_components(nlp, name):
        component.export(int8=int8)
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
