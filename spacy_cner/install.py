"""Errors for what is not installed, each with the command that installs it."""

from importlib.util import find_spec

SHIPPED_PIPELINE = "zh_cner_tbac"
INSTALL_PIPELINE = f"In a clone of spacy-cner, run: pip install ./assets/{SHIPPED_PIPELINE}"


def require_train_extra(purpose: str) -> None:
    for module in ("torch", "torchcrf", "safetensors", "opencc", "onnxscript"):
        if find_spec(module) is None:
            raise ImportError(
                f"{purpose} needs the 'train' extra ({module} is missing). "
                'In a clone of spacy-cner, run: pip install ".[train]"'
            )
