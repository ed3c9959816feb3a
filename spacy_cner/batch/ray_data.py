"""Annotating a Ray Dataset."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
from ray.data import ActorPoolStrategy, Dataset

from ..install import SHIPPED_PIPELINE
from .annotate import Annotator, Settings
from .arrow import ENTITIES
from .columns import choose_text
from .fields import check_text, free_name


def annotate_dataset(
    dataset: Dataset,
    model: str | Path = SHIPPED_PIPELINE,
    *,
    text_column: str | None = None,
    labels: Sequence[str] = (),
    threshold: float | None = None,
    names: Mapping[str, str | None] | None = None,
    actors: int | None = None,
    num_cpus: float = 1,
    num_gpus: float = 0,
    batch_size: int | None = 1024,
) -> Dataset:
    """The dataset with two more columns: `ents`, and `reject`, which is null unless it says why
    a row has null for `ents`.

        annotate_dataset(ray.data.read_parquet("news")).write_parquet("entities")

    Each actor gets `num_cpus` and `num_gpus`, and loads `model` once, so every node must have
    it. Without `actors`, the pool grows as far as the cluster allows. `names` is a dictionary.
    """
    model = str(Path(model).absolute() if Path(model).is_dir() else model)
    labels = [labels] if isinstance(labels, str) else labels
    settings = Settings(model, labels, threshold, names, gpu=num_gpus > 0)
    return dataset.map_batches(
        AnnotateBatch,
        fn_constructor_args=(settings, text_column, max(1, int(num_cpus))),
        compute=ActorPoolStrategy(size=actors),
        batch_format="pyarrow",
        batch_size=batch_size,
        num_cpus=num_cpus,
        num_gpus=num_gpus,
        udf_modifying_row_count=False,
    )


class AnnotateBatch:
    def __init__(self, settings: Settings, text_column: str | None, threads: int) -> None:
        self._annotator = Annotator(settings, threads)
        self._text_column = text_column

    def __call__(self, batch: pa.Table) -> pa.Table:
        names = batch.column_names
        texts = batch[choose_text(names, self._text_column)].to_pylist()
        reasons = [check_text(text, self._annotator.nlp.max_length) or None for text in texts]
        found = self._annotator(text for text, bad in zip(texts, reasons, strict=True) if not bad)
        added = {
            "ents": pa.array([None if reason else next(found) for reason in reasons], ENTITIES),
            "reject": pa.array(reasons, pa.string()),
        }
        kept = [free_name(name, names) if name in added else name for name in names]
        return pa.table([*batch.columns, *added.values()], names=[*kept, *added])
