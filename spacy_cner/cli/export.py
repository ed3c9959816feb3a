"""`spacy-cner export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def export(
    model: Annotated[str, Argument(help="A trained pipeline's name or folder.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    int8: Annotated[
        bool, Option("--int8", help="Quantise: for a pretrained encoder, faster and smaller.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Write into a folder that has files.")] = False,
) -> None:
    """Write a copy of a pipeline that runs on ONNX Runtime, with no need of torch."""
    from ..pipelines import export_pipeline

    if not force and output.exists() and any(output.iterdir()):
        raise FileExistsError(f"{output} is not empty. Choose another folder, or add --force.")
    export_pipeline(model, output, int8=int8)
    print(f"Exported to {output}")
