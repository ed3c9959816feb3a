"""The speed of the MRC head and of pretrained encoders. docs/results.md gives the commands."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import spacy
import typer
from run import print_table
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.util import load_model_from_config

from spacy_cner.component import Cner
from spacy_cner.corpus.read import read_corpus
from spacy_cner.documents.write import make_example
from spacy_cner.evaluation.evaluate import evaluate
from spacy_cner.files import read_lines
from spacy_cner.text.batching import batch_by_size

app = typer.Typer()
NEWS = Path("downloads/raw/news_8.txt")
ROUNDS = 3


@app.command()
def nested(mrc: str, spancat: str, texts: Path = Path("corpus/cmeee/test.spacy")) -> None:
    """`mrc`, exported, beside `spancat`."""
    ours, theirs = _exported(mrc), spacy.load(spancat)
    pipes: dict[str, Callable] = {
        "`mrc`": ours.pipe,
        "`spancat`": partial(theirs.pipe, batch_size=64),
        "`spancat`, `n_process=2`": partial(theirs.pipe, batch_size=64, n_process=2),
    }
    _compare(pipes, [gold.text for gold in read_corpus(texts).texts[:1000]])


@app.command()
def int8(model: str, gold: Path, characters: int = 10_000, news: Path = NEWS) -> None:
    """A pretrained encoder in int8, beside spacy-transformers and `ner` on the same one."""
    plain, quantised, golds = (
        spacy.load(model),
        _exported(model, int8=True),
        read_corpus(gold).texts,
    )
    scores = [evaluate(nlp, golds).scores["overall"]["f"] for nlp in (plain, quantised)]
    print_table(["F1 in torch", "F1 in int8"], [[f"{100 * score:.2f}" for score in scores]])

    # Its `ner` is not trained, which does not change its work: one transition a token.
    config = init_config(lang="zh", pipeline=["ner"], gpu=True)
    config["components"]["transformer"]["model"]["name"] = plain.config["paths"]["encoder"]
    peer = load_model_from_config(config, auto_fill=True)
    peer.initialize(lambda: [make_example(peer.vocab, each) for each in golds])
    pipes = {"int8": quantised.pipe, "torch": plain.pipe, "spacy-transformers + `ner`": peer.pipe}
    _compare(pipes, _read_news(news, characters))


@app.command()
def labels(model: str, characters: int = 5000, news: Path = NEWS) -> None:
    """An MRC model as it is, and with 30 labels."""
    few, many = spacy.load(model), spacy.load(model)
    component = _component(many)
    for number in range(30 - len(component.labels)):
        component.add_label(f"第{number}类名称，如城市、公司、学校和人物")
    pipes = {f"{len(_component(nlp).labels)} labels": nlp.pipe for nlp in (few, many)}
    _compare(pipes, _read_news(news, characters))


def _component(nlp: Language) -> Cner:
    component = nlp.get_pipe("cner")
    assert isinstance(component, Cner)
    return component


def _exported(model: str, *, int8: bool = False) -> Language:
    nlp = spacy.load(model)
    _component(nlp).export(int8=int8)
    return nlp


def _read_news(path: Path, characters: int) -> list[str]:
    """Without its runs of spaces, which no encoder reads."""
    articles = (" ".join(line.split()) for line in read_lines(path))
    return next(batch_by_size(filter(None, articles), characters, len))


def _compare(pipes: Mapping[str, Callable], texts: list[str]) -> None:
    """Round by round, so that a slow spell of the machine falls on each."""
    speeds: dict[str, list[float]] = {name: [] for name in pipes}
    for pipe in pipes.values():
        deque(pipe([texts[0][:200]]), maxlen=0)
    for _ in range(ROUNDS):
        for name, pipe in pipes.items():
            start = perf_counter()
            deque(pipe(texts), maxlen=0)
            speeds[name].append(sum(map(len, texts)) / (perf_counter() - start))
    rows = [(name, f"{median(each):,.0f}") for name, each in speeds.items()]
    print_table(["", "Characters a second"], rows)


if __name__ == "__main__":
    app()
