"""From `annotate`'s output to a page and tables."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ..batch.outputs import read_annotated
from ..component import Cner
from ..pipelines import load_pipeline
from ..saving import check_outputs, replacing
from ..text.folding import Folding
from ..wording import count_of
from .collection import Collection
from .collection_page import render_collection
from .table import write_csv, write_xlsx

TABLES = {".csv": write_csv, ".xlsx": write_xlsx}
PAGES = (".html", ".htm")


def write_report(
    inputs: Sequence[Path], outputs: Sequence[Path], *, model: str, force: bool = False
) -> str:
    """Each output's ending chooses its kind. Returns a line that sums up the collection."""
    for output in outputs:
        if output.suffix.lower() not in (*PAGES, *TABLES):
            raise ValueError(
                f"{output}: end it in .html for the page, or .csv or .xlsx for a table."
            )
    check_outputs(outputs, inputs, force=force)
    with Collection(folding_of(model)) as collection:
        for path in inputs:
            _add_file(collection, path)
        if not collection.ids:
            raise ValueError(f"{inputs[0]} has no documents. Give the output of annotate.")
        for output in outputs:
            with replacing(output) as partial:
                if write_table := TABLES.get(output.suffix.lower()):
                    write_table(collection, partial)
                else:
                    source = ", ".join(path.name for path in inputs)
                    partial.write_bytes(render_collection(collection, source=source))
        entities = collection.ranked()
        return (
            f"{count_of(len(collection.ids), 'document')}, "
            f"{count_of(len(entities), 'entity', 'entities')}, "
            f"{count_of(sum(entity.mentions for entity in entities), 'mention')}"
        )


def folding_of(model: str) -> Folding:
    """From a saved pipeline, since making the table anew needs OpenCC."""
    for _, component in load_pipeline(model).components:
        if isinstance(component, Cner):
            return component.featurizer.folding
    raise ValueError(
        f"'{model}' has no cner component, and so no table of Traditional and Simplified "
        "characters. Leave out --model: it need not be the pipeline that found the entities."
    )


def _add_file(collection: Collection, path: Path) -> None:
    records = tqdm(read_annotated(path), path.name, unit=" documents", leave=False, disable=None)
    for number, record in enumerate(records, start=1):
        try:
            collection.add(record)
        except ValueError as error:
            raise ValueError(
                f"{path}, document {number:,}: {error}. Give annotate's output as it was written."
            ) from None
