"""A training run's whole state on disk. A kill at any moment leaves a whole checkpoint."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from spacy.language import Language
from thinc.api import Optimizer, get_current_ops, to_numpy

from ..component import Cner

FOLDER = ".cner-checkpoints"  # it is emptied, so no folder of the user's may have its name
PIPELINE, PROGRESS, OPTIMIZERS = "pipeline", "progress.json", "optimizers.msgpack"
THINC_TABLES = ("mom1", "mom2", "averages", "nr_update")


def find_checkpoint(output: Path) -> Path | None:
    whole = [path for path in (output / FOLDER).glob("*") if path.name.isdecimal()]
    return max(whole, key=lambda path: int(path.name), default=None)


def remove_checkpoints(output: Path) -> None:
    shutil.rmtree(output / FOLDER, ignore_errors=True)


def save_checkpoint(
    output: Path, nlp: Language, optimizer: Optimizer, progress: dict[str, Any]
) -> None:
    def write(folder: Path) -> None:
        nlp.to_disk(folder / PIPELINE)
        (folder / PROGRESS).write_text(json.dumps(progress))
        srsly.write_msgpack(folder / OPTIMIZERS, _describe(nlp, optimizer))

    target = output / FOLDER / str(progress["steps"])
    write_folder(target, write)
    for earlier in set(target.parent.iterdir()) - {target}:
        shutil.rmtree(earlier)


def write_folder(target: Path, write: Callable[[Path], None]) -> None:
    """`target` is never seen half written."""
    partial, outdated = (target.with_name(f".{target.name}.{end}") for end in ("new", "old"))
    for folder in (partial, outdated):
        shutil.rmtree(folder, ignore_errors=True)
    partial.mkdir(parents=True)
    write(partial)
    if target.exists():
        target.rename(outdated)
    partial.rename(target)
    shutil.rmtree(outdated, ignore_errors=True)


def _describe(nlp: Language, optimizer: Optimizer) -> dict[str, Any]:
    places = {node: place for place, node in enumerate(_node_ids(nlp))}
    # Asking would start CUDA, which fails where the driver is too old for it.
    gpu_states = torch.cuda.get_rng_state_all() if torch.cuda.is_initialized() else []
    return {
        "torch": {name: cner.network.runner.optimizer.to_bytes() for name, cner in _cners(nlp)},
        "thinc": [
            (table, places[node], name, value if isinstance(value, int) else to_numpy(value))
            for table in THINC_TABLES
            for (node, name), value in (getattr(optimizer, table) or {}).items()
        ],
        "torch_random": torch.get_rng_state().numpy(),
        "gpu_random": [state.numpy() for state in gpu_states],
        "numpy_random": np.random.get_state(),
    }


def restore_optimizers(checkpoint: Path, nlp: Language, optimizer: Optimizer) -> None:
    """And the random generators that dropout draws from."""
    saved: Any = srsly.read_msgpack(checkpoint / OPTIMIZERS)
    for name, cner in _cners(nlp):
        cner.network.runner.optimizer.from_bytes(saved["torch"][name])
    nodes = list(_node_ids(nlp))
    for table, place, name, value in saved["thinc"]:
        restored = value if isinstance(value, int) else get_current_ops().asarray(value.copy())
        getattr(optimizer, table)[nodes[place], name] = restored
    torch.set_rng_state(torch.tensor(saved["torch_random"]))
    for device, state in zip(range(torch.cuda.device_count()), saved["gpu_random"], strict=False):
        torch.cuda.set_rng_state(torch.tensor(state), device)
    np.random.set_state(tuple(saved["numpy_random"]))


def _cners(nlp: Language) -> list[tuple[str, Cner]]:
    return [(name, pipe) for name, pipe in nlp.pipeline if isinstance(pipe, Cner)]


def _node_ids(nlp: Language) -> Iterator[int]:
    """Thinc's optimiser knows weights by ids that differ in each process. Their order does not."""
    for _, pipe in nlp.pipeline:
        if getattr(pipe, "is_trainable", False):
            for node in pipe.model.walk():  # type: ignore[attr-defined]
                yield node.id
                yield from (shim.id for shim in node.shims)
