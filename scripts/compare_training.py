"""`spacy-cner train` beside spaCy's default `ner`, and on few sentences. Prints the tables of
docs/train.md. Finished runs are kept in training/compare/, and a killed one is resumed."""

import random
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer
from peers import default_config
from run_tables import convert_once

from spacy_cner.cli.errors import with_short_errors
from spacy_cner.corpus.docbin import write_docbin
from spacy_cner.corpus.read import read_corpus
from spacy_cner.evaluation.evaluate import evaluate
from spacy_cner.training import loop, train

FOLDER = Path("training/compare")
# The split that each corpus publishes as dev. The project keeps CLUENER's as its test.
PUBLIC_DEV = {"resume": "dev.spacy", "weibo": "dev.spacy", "cluener": "test.spacy"}


def main(corpora: str = "resume,weibo,cluener", sizes: str = "100,300,1000") -> None:
    rows = [beside_ner(corpus) for corpus in filter(None, corpora.split(","))]
    print("| Dev F1 | `train` | `ner` | `train`'s time | `ner`'s time | `train` passes `ner` |")
    print("| --- " * 6 + "|", *rows, sep="\n")
    rows = [on_few_sentences(int(size)) for size in filter(None, sizes.split(","))]
    print("\n| Sentences | From `zh_cner_tbac` | `--from-scratch` |")
    print("| --- " * 3 + "|", *rows, sep="\n")


def beside_ner(corpus: str) -> str:
    data = convert_once(corpus)
    files = data / "train.spacy", data / PUBLIC_DEV[corpus]
    ours, theirs = FOLDER / f"{corpus}-cner", FOLDER / f"{corpus}-ner"
    if not (ours / loop.HISTORY).exists():
        train.train(train.configure(*files), ours, resume=True)
    if not (theirs / loop.HISTORY).exists():
        loop.fit(default_config("ner", *files), theirs, resume=True)
    histories: list[Any] = [srsly.read_json(each / loop.HISTORY) for each in (ours, theirs)]
    scores = [max(entry["score"] for entry in history) for history in histories]
    seconds = [history[-1]["cpu_seconds"] for history in histories]
    passed = next((e["cpu_seconds"] for e in histories[0] if e["score"] >= scores[1]), None)
    cells = [
        *(f"{100 * score:.1f}" for score in scores),
        *(f"{each:.0f} s" for each in seconds),
        f"by {passed:.0f} s ({passed / seconds[1]:.0%})" if passed else "never",
    ]
    return f"| {corpus} | {' | '.join(cells)} |"


def on_few_sentences(size: int) -> str:
    """Resume's, with the dev split made from them, scored on its own dev split."""
    data = convert_once("resume")
    few = FOLDER / f"resume-{size}.spacy"
    write_docbin(random.Random(0).sample(read_corpus(data / "train.spacy").texts, size), few)
    score = partial(evaluate, golds=read_corpus(data / "dev.spacy").texts)
    cells = []
    for start in ("shipped", "scratch"):
        output = FOLDER / f"resume-{size}-{start}"
        if not (output / loop.HISTORY).exists():
            config = train.configure(few, None, from_scratch=start == "scratch")
            train.train(config, output, resume=True)
        cells.append(f"{100 * score(spacy.load(output)).scores['overall']['f']:.1f}")
    return f"| {size:,} | {' | '.join(cells)} |"


if __name__ == "__main__":
    typer.run(with_short_errors(main))
