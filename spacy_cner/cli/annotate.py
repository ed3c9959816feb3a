"""`spacy-cner annotate`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..install import SHIPPED_PIPELINE


def annotate(
    inputs: Annotated[
        list[str] | None, Argument(help="Text files. None, or -, reads standard input.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A JSONL file, in place of standard output.")
    ] = None,
    model: Annotated[str, Option(help="A pipeline's name or folder.")] = SHIPPED_PIPELINE,
    lines: Annotated[bool, Option("--lines", help="A document a line, not a file.")] = False,
    encoding: Annotated[str | None, Option(help="The inputs' encoding, if known.")] = None,
    force: Annotated[bool, Option("--force", help="Overwrite the output.")] = False,
) -> None:
    """Find the entities in text, and write a JSON record for each document."""
    from ..batch.annotate import annotate_records
    from ..batch.sinks import check_output, write_jsonl
    from ..batch.sources import STANDARD_INPUT, check_inputs, read_records
    from ..pipelines import load_pipeline

    inputs = inputs or [STANDARD_INPUT]
    output = None if output == Path("-") else output
    check_inputs(inputs)
    check_output(output, inputs, force=force)
    nlp = load_pipeline(model)
    records = read_records(inputs, lines=lines, encoding=encoding, max_length=nlp.max_length)
    write_jsonl(annotate_records(nlp, records), output)
