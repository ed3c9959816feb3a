"""What is checked before a training run starts."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from spacy.cli._util import parse_config_overrides
from spacy.language import DEFAULT_CONFIG
from spacy.util import load_config_from_str
from thinc.api import Config, require_gpu

from ..install import require_extra


def use_device(gpu_id: int) -> None:
    require_extra("train", "Training")
    if gpu_id < 0:
        return
    require_extra("gpu", f"--gpu-id {gpu_id}")
    import torch

    n_gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if gpu_id >= n_gpus:
        raise ValueError(
            f"There is no GPU {gpu_id}: torch {torch.__version__} finds "
            f"{n_gpus}. Check the driver, and that torch is a CUDA build, or "
            "leave out --gpu-id to use the CPU."
        )
    require_gpu(gpu_id)


def parse_overrides(arguments: list[str]) -> dict[str, Any]:
    """`--section.key value`, as `spacy train` takes them."""
    for before, argument in pairwise(["", *arguments]):
        is_value = before.startswith("--") and "=" not in before
        is_override = argument.startswith("--") and "." in argument.partition("=")[0]
        if not is_override and (argument.startswith("--") or not is_value):
            raise ValueError(f"{argument} is no option, nor an override. See --help.")
    return parse_config_overrides(list(arguments))


def override(config: Config, overrides: Mapping[str, Any]) -> Config:
    """spaCy takes a mistyped name in these sections without a word."""
    for name in overrides:
        section, key, *_ = name.split(".")
        known = {*config.get(section, ()), *DEFAULT_CONFIG.get(section, ())}
        if section in ("paths", "training", "system") and key not in known:
            raise ValueError(f"[{section}] has no '{key}'. It has {', '.join(sorted(known))}.")
    return load_config_from_str(config.to_str(interpolate=False), dict(overrides))


def check_output(output: Path, work: Path, *, resume: bool, force: bool) -> None:
    """`work` is where the checkpoints go."""
    from .checkpoints import find_checkpoint

    if output.is_file():
        raise FileExistsError(f"{output} is a file. Give a folder.")
    checkpoint = find_checkpoint(work)
    if force or (resume and checkpoint):
        return
    if checkpoint:
        raise FileExistsError(
            f"{output} holds an unfinished run. Add --resume to go on with it, or --force to "
            "start again."
        )
    # A pipeline is saved over a config.cfg; checkpoints are saved beside it.
    results = ["model-best", "model-last"] if work == output else ["meta.json", "config.cfg"]
    if any((output / name).exists() for name in results):
        raise FileExistsError(
            f"{output} holds a trained pipeline, and no run to resume. Choose another folder, or "
            "add --force to replace it."
        )
