"""The steps that make the shipped pipeline out of the quick one. Each resumes."""

from pathlib import Path

import srsly
import typer
from conventions import drop_some_punctuation, extend_anonymous, make_up_names, misses_latin_name
from run_tables import train as train_run
from table_rows import MSRA_BERT

from spacy_cner.cli.errors import with_short_errors
from spacy_cner.distillation.lessons import Lessons, prepare_lessons
from spacy_cner.distillation.student import configure_student
from spacy_cner.files import read_lines
from spacy_cner.pipelines import export_pipeline, find_components, load_pipeline
from spacy_cner.training.reader import read_texts
from spacy_cner.training.runs import use_device
from spacy_cner.training.train import train

FOLDER = Path("training/release")
TEACHER, CACHE, STUDENT = (FOLDER / name for name in ("teacher", "cache", "student"))
SHARES = FOLDER / "characters.json"
TAUGHT_CHARACTERS = 2_000_000
STEPS = 10_000
SETTINGS = {
    "training.dropout": 0.15,
    "training.patience": 0,
    "training.eval_frequency": STEPS // 4,
    "initialize.components.cner.min_bigram_count": 24,  # which keeps the package under 30 MB
}

app = typer.Typer()


@app.command()
@with_short_errors
def teach(gpu: int = -1, encoder: str = "") -> None:
    use_device(gpu)
    if not (TEACHER / "vocab").exists():  # which spaCy writes last
        export_pipeline(str(train_run(MSRA_BERT, gpu, encoder) / "model-best"), TEACHER, int8=True)


@app.command()
@with_short_errors
def distill(scout: str, text: Path, gpu: int = -1) -> None:
    """`spacy-cner distill`, but for the changes to the lessons."""
    use_device(gpu)
    gold, taught, dev = prepare_lessons(
        load_pipeline(str(TEACHER)),
        read_lines(text),
        gold=read_texts("corpus/msra/train.spacy"),
        dev=read_texts("corpus/msra/dev.spacy"),
        cache=CACHE,
        characters=TAUGHT_CHARACTERS,
        scout=find_components(load_pipeline(scout), scout)[0],
    )
    gold, taught = ([*map(extend_anonymous, texts)] for texts in (gold, taught))
    taught = [each for each in taught if not misses_latin_name(each)]
    made_up = [*make_up_names(taught)]
    parts = {"gold": gold, "taught": taught, "made_up": made_up}
    srsly.write_json(SHARES, {k: sum(len(each.text) for each in v) for k, v in parts.items()})
    lessons = Lessons(gold, [*drop_some_punctuation(taught + made_up)], dev)
    sources = {f"paths.{name}": scout for name in ("start_from", "lexicon", "char_vectors")}
    config = configure_student(
        lessons, CACHE, preset="tbac", steps=STEPS, overrides=SETTINGS | sources
    )
    for split in ("train", "dev"):  # the shipped config names no machine's folders
        config["paths"][split] = (CACHE / Path(config["paths"][split]).name).as_posix()
    train(config, STUDENT, gpu_id=gpu, resume=True, force=True)


if __name__ == "__main__":
    app()
