"""Loading and exporting whole pipelines."""

from pathlib import Path

import spacy
from spacy.language import Language

from .component import Cner
from .install import INSTALL_PIPELINE, SHIPPED_PIPELINE


def load_pipeline(name: str) -> Language:
    if not spacy.util.is_package(name) and not (Path(name) / "config.cfg").is_file():
        if name == SHIPPED_PIPELINE:
            raise OSError(f"{name} is not installed. {INSTALL_PIPELINE}")
        raise OSError(
            f"'{name}' is neither an installed pipeline nor a folder with a config.cfg, such as "
            "the model-best that training writes."
        )
    return spacy.load(name)


def export_pipeline(name: str, output: Path) -> None:
    """Save a copy whose `cner` components run on ONNX Runtime, and keep their trainable weights."""
    nlp = load_pipeline(name)
    components = [component for _, component in nlp.components if isinstance(component, Cner)]
    if not components:
        raise ValueError(f"'{name}' has no cner component to export.")
    for component in components:
        component.export()
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
