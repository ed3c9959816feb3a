"""`spacy-cner annotate`"""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option
from typer.core import TyperCommand

from ..install import SHIPPED_PIPELINE

SOME_REJECTED = 3
RAY_ADDRESS = re.compile(r"auto|local|ray://.+|[^/\\]+:\d+")


class AnnotateCommand(TyperCommand):
    """Lets `--ray` go without its value, which typer cannot declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        completed = [
            "--ray=local" if word == "--ray" and not RAY_ADDRESS.fullmatch(following) else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, completed)


def annotate(
    inputs: Annotated[
        list[str] | None,
        Argument(help="Files, folders or globs. None, or -, reads standard input."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .jsonl, .csv, .parquet or .spacy, not standard output."),
    ] = None,
    model: Annotated[str, Option(help="A pipeline's name or folder.")] = SHIPPED_PIPELINE,
    format: Annotated[
        str | None, Option(help="text, jsonl, json, csv, tsv, xlsx or parquet, if no ending tells.")
    ] = None,
    lines: Annotated[bool, Option("--lines", help="In text, a document a line.")] = False,
    encoding: Annotated[str | None, Option(help="The inputs' encoding, if known.")] = None,
    text_column: Annotated[
        str | None, Option(help="Its name, or its number in a table with no header.")
    ] = None,
    id_column: Annotated[str | None, Option(help="The column that names a document.")] = None,
    labels: Annotated[list[str] | None, Option(help="Keep only these, as in PER,ORG.")] = None,
    threshold: Annotated[float | None, Option(help="Drop entities that score less.")] = None,
    dictionary: Annotated[
        Path | None, Option(help="A name and a label a line, or a name to block.")
    ] = None,
    ray: Annotated[
        str | None,
        Option(metavar="[ADDRESS]", help="Run on a Ray cluster; with no address, start one here."),
    ] = None,
    gpu: Annotated[bool, Option("--gpu", help="Run on a GPU or, with --ray, on each.")] = False,
    resume: Annotated[bool, Option("--resume", help="Finish a run that was stopped.")] = False,
    force: Annotated[bool, Option("--force", help="Overwrite the output.")] = False,
) -> None:
    """Find the entities in a collection of documents."""
    from ..batch.annotate import Settings, read_dictionary
    from ..batch.inputs import STANDARD_INPUT, find_inputs
    from ..batch.readers import ReadOptions
    from ..batch.run import annotate_files
    from ..corpus.labels import parse_labels

    found = find_inputs(inputs or [STANDARD_INPUT], format and format.lower())
    names = read_dictionary(dictionary, encoding) if dictionary else None
    if not annotate_files(
        found,
        None if output == Path("-") else output,
        Settings(model, parse_labels(",".join(labels or ())), threshold, names, gpu),
        ReadOptions(lines, encoding, text_column, id_column),
        ray_address=ray,
        resume=resume,
        force=force,
    ):
        raise Exit(SOME_REJECTED)
