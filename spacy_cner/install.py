"""Errors for what is not installed, each with the command that installs it."""

from importlib.util import find_spec

SHIPPED_PIPELINE = "zh_cner_tbac"
INSTALL_PIPELINE = f"In a clone of spacy-cner, run: pip install ./assets/{SHIPPED_PIPELINE}"
MODULES_OF_EXTRA = {
    "train": ("torch", "torchcrf", "safetensors", "opencc", "onnxscript"),
    "transformers": ("transformers",),
    "gpu": ("cupy",),
}


def require_extra(extra: str, purpose: str) -> None:
    for module in MODULES_OF_EXTRA[extra]:
        if find_spec(module) is None:
            raise ImportError(
                f"{purpose} needs the '{extra}' extra ({module} is missing). "
                f'In a clone of spacy-cner, run: pip install ".[{extra}]"'
            )
