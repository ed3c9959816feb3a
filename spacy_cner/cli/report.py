"""`spacy-cner report`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..install import SHIPPED_PIPELINE


def report(
    inputs: Annotated[list[Path], Argument(help="What annotate wrote, in any of its formats.")],
    outputs: Annotated[
        list[Path],
        Option("--output", "-o", help="A page (.html) or a table (.csv, .xlsx). May be repeated."),
    ],
    model: Annotated[
        str, Option(help="A cner pipeline, read only for its table of equivalent characters.")
    ] = SHIPPED_PIPELINE,
    force: Annotated[bool, Option("--force", help="Overwrite the outputs.")] = False,
) -> None:
    """Count a collection's entities, as a table or as a page to browse."""
    from ..report.report import write_report

    print(write_report(inputs, outputs, model=model, force=force))
    print(f"Wrote {', '.join(map(str, outputs))}")
