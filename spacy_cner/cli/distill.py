"""`spacy-cner distill`. An option that it lacks is a config override."""

from itertools import takewhile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .train import Force, FromScratch, GpuId, Output, Resume, Steps

STUDENTS = ("tbac", "mrc")


def distill(
    teacher: Annotated[str, Argument(help="Any spaCy pipeline that finds entities.")],
    texts: Annotated[list[str], Argument(help="Unlabelled text: anything that `annotate` reads.")],
    output: Output,
    gold: Annotated[
        list[Path] | None, Option(help="Labelled data to learn too: anything that `convert` reads.")
    ] = None,
    dev: Annotated[
        Path | None, Option(help="Scores both models. Without it, part of the data is held out.")
    ] = None,
    characters: Annotated[
        int, Option(min=0, help="How much of the text to label. 0 is all of it.")
    ] = 0,
    scout: Annotated[
        str | None, Option(help="A compact pipeline. --characters go to the text that it doubts.")
    ] = None,
    cache: Annotated[
        Path | None, Option(help="The folder for the teacher's labels. [default: OUTPUT.cache]")
    ] = None,
    preset: Annotated[
        str | None, Option(help="tbac or mrc. [default: mrc if spans nest, or tbac]")
    ] = None,
    from_scratch: FromScratch = False,
    steps: Steps = 0,
    format: Annotated[str | None, Option(help="The text's format, as for `annotate`.")] = None,
    encoding: Annotated[str | None, Option(help="The text's encoding, if known.")] = None,
    text_column: Annotated[str | None, Option(help="As for `annotate`.")] = None,
    gpu_id: GpuId = -1,
    resume: Resume = False,
    force: Force = False,
) -> None:
    """Teach a compact, fast pipeline with a larger one's labels. Takes config overrides too."""
    from ..batch.inputs import find_inputs
    from ..batch.readers import ReadOptions
    from ..files import check_encoding
    from ..tokenizer import MAX_LENGTH
    from ..training.runs import check_output, override, parse_overrides, use_device

    # typer gives unknown options to the list of texts.
    names = list(takewhile(lambda word: not word.startswith("--"), texts))
    overrides = parse_overrides(texts[len(names) :])
    if preset not in (None, *STUDENTS):
        raise ValueError(f"A student is {' or '.join(STUDENTS)}, not '{preset}'.")
    if scout and not characters:
        raise ValueError("A scout chooses what to label, so give --characters too.")
    check_encoding(encoding)
    inputs = find_inputs(names, format and format.lower())
    use_device(gpu_id)
    from ..distillation.comparison import tabulate_models
    from ..distillation.lessons import prepare_lessons
    from ..distillation.passages import read_documents
    from ..distillation.student import configure_student
    from ..pipelines import find_components, load_pipeline
    from ..training.reader import read_texts
    from ..training.recipe import choose_preset, load_preset
    from ..training.train import WORK, to_config_path, train

    # No mistake should wait for the labelling.
    check_output(output, output / WORK, resume=resume, force=force)
    golds = [each for path in gold or () for each in read_texts(str(path))]
    preset = preset or (choose_preset(golds) if golds else None)
    override(load_preset(preset or "mrc"), overrides)
    cache = Path(to_config_path(cache or Path(f"{output.resolve()}.cache")))
    teaching = load_pipeline(teacher)
    for path in (output.resolve(), cache):
        if path.is_relative_to(Path(str(teaching.path)).resolve()):
            raise ValueError(f"Writing {path} would change the teacher. Choose another folder.")
    options = ReadOptions(
        lines=True, encoding=encoding, text_column=text_column, max_length=MAX_LENGTH
    )
    lessons = prepare_lessons(
        teaching,
        read_documents(inputs, options),
        gold=golds,
        dev=read_texts(str(dev)) if dev else (),
        cache=cache,
        characters=characters,
        scout=find_components(load_pipeline(scout), scout)[0] if scout else None,
    )
    config = configure_student(
        lessons, cache, preset=preset, from_scratch=from_scratch, steps=steps, overrides=overrides
    )
    train(config, output, gpu_id=gpu_id, resume=resume, force=force)
    print(
        tabulate_models({"Teacher": teaching, "Student": load_pipeline(str(output))}, lessons.dev)
    )
    if not (gold or dev):
        print("The dev labels are the teacher's own, so F1 is agreement with it. Give --dev.")
    print(f'Load the student with spacy.load("{output.as_posix()}")')
