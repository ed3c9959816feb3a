"""`spacy-cner train` and `spacy-cner fit`. An option that they lack is a config override."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

Output = Annotated[Path, Option("--output", "-o", help="The folder to write.")]
GpuId = Annotated[int, Option("--gpu-id", "-g", help="A GPU's number, or -1 for the CPU.")]
Resume = Annotated[bool, Option("--resume", help="Go on from the folder's checkpoint, if any.")]
Force = Annotated[bool, Option("--force", help="Replace the folder's earlier run.")]
FromScratch = Annotated[
    bool, Option("--from-scratch", help="Take only zh_cner_tbac's vectors and lexicon.")
]
Steps = Annotated[int, Option(min=0, help="Updates. 0 suits them to the data.")]


def train(
    context: Context,
    annotations: Annotated[Path, Argument(metavar="TRAIN", help="Anything that `convert` reads.")],
    output: Output,
    dev: Annotated[
        Path | None, Option(help="Chooses the best step. Without it, part of TRAIN is held out.")
    ] = None,
    preset: Annotated[
        str | None,
        Option(help="tbac, mrc, wcgan, tbac_trf or mrc_trf. [default: mrc if spans nest, or tbac]"),
    ] = None,
    from_scratch: FromScratch = False,
    steps: Steps = 0,
    format: Annotated[str | None, Option(help="The files' format, as for `convert`.")] = None,
    encoding: Annotated[str | None, Option(help="The files' encoding, if known.")] = None,
    gpu_id: GpuId = -1,
    resume: Resume = False,
    force: Force = False,
) -> None:
    """Train a pipeline on your own labels. Takes config overrides too: --training.dropout 0.3"""
    from ..training.runs import check_output, parse_overrides, use_device

    overrides = parse_overrides(context.args)
    use_device(gpu_id)
    from ..training import train as training

    check_output(output, output / training.WORK, resume=resume, force=force)
    config = training.configure(
        annotations,
        dev,
        format=format,
        encoding=encoding,
        preset=preset,
        from_scratch=from_scratch,
        steps=steps,
        overrides=overrides,
    )
    score = training.train(config, output, gpu_id=gpu_id, resume=resume, force=force)
    print(f'Dev F1 {100 * score:.2f}. Load it with spacy.load("{output.as_posix()}")')


def fit(
    context: Context,
    config: Annotated[Path, Argument(help="A spaCy training config.")],
    output: Output,
    gpu_id: GpuId = -1,
    resume: Resume = False,
    force: Force = False,
) -> None:
    """Train as `spacy train` does, with checkpoints. Takes its overrides: --paths.train FILE"""
    from spacy.util import load_config

    from ..training.runs import check_output, override, parse_overrides, use_device

    settings = override(load_config(config), parse_overrides(context.args))
    use_device(gpu_id)
    check_output(output, output, resume=resume, force=force)
    from ..training import loop

    best = loop.fit(settings, output, gpu_id=gpu_id, resume=resume, force=force).best
    print(f"Saved {output / 'model-best'}, with a dev score of {100 * best['score']:.2f}")
