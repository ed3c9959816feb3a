"""Write the unlabelled text that the shipped pipeline's teacher chooses from, a line a sentence."""

import csv
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import srsly
import typer
from corpora import BERT, CHECKS, CORPORA, DOWNLOADS, NO_TERMS
from fetch import fetch_assets

from spacy_cner.cli.errors import with_short_errors
from spacy_cner.corpus.inline import read_inline
from spacy_cner.corpus.read import read_corpus
from spacy_cner.corpus.source import Source
from spacy_cner.distillation.overlap import drop_overlap
from spacy_cner.distillation.passages import find_sentences
from spacy_cner.files import read_lines
from spacy_cner.saving import save


class Text(NamedTuple):
    files: str  # a pattern in downloads/
    read: Callable[[Path], Iterable[str]]
    title: str
    author: str
    url: str
    terms: str = NO_TERMS


def _read_questions(path: Path) -> Iterator[str]:
    content: Any = srsly.read_json(path)
    return (each["context"] for article in content["data"] for each in article["paragraphs"])


def _read_wikipedia(path: Path) -> Iterator[str]:
    articles: Any = srsly.read_jsonl(path)
    return (article["text"] for article in articles)


def _read_posts(path: Path) -> Iterator[str]:
    return (
        row["text_a"]
        for row in csv.DictReader(read_lines(path), dialect="excel-tab", quoting=csv.QUOTE_NONE)
    )


def _read_peoples_daily(path: Path) -> Iterator[str]:
    (file,) = zipfile.Path(path).iterdir()
    return (each.text for each in read_inline(Source(path, file.read_bytes())))


def _read_without_labels(path: Path) -> Iterator[str]:
    return (each.text for each in read_corpus(path).texts)


UER = "https://github.com/dbiir/UER-py"
TEXTS = [
    Text(
        "raw/news_[1-7].txt",
        read_lines,
        "News of 2023, from CRUD-RAG",
        "IAAR-Shanghai",
        "https://github.com/IAAR-Shanghai/CRUD_RAG",
    ),
    Text("raw/CLUECorpusSmall*", read_lines, "A sample of CLUECorpusSmall", "CLUE", UER),
    Text("raw/smp2020*", _read_posts, "Weibo posts, from SMP2020-EWECT", "SMP 2020", UER),
    Text(
        "raw/DRCD*",
        _read_questions,
        "Wikipedia, from DRCD",
        "Wikipedia's authors; Delta Research Center",
        "https://github.com/DRCKnowledgeTeam/DRCD",
        "CC BY-SA",
    ),
    Text(
        "raw/cmrc*",
        _read_questions,
        "Wikipedia, from CMRC 2018",
        "Wikipedia's authors; Cui et al.",
        "https://github.com/ymcui/cmrc2018",
        "CC BY-SA",
    ),
    Text(
        "raw/wiki*",
        _read_wikipedia,
        "Wikipedia articles",
        "Wikipedia's authors",
        "https://zh.wikipedia.org",
        "CC BY-SA",
    ),
    Text(
        "pd1998/*",
        _read_peoples_daily,
        "People's Daily of January 1998, text only",
        "Peking University",
        "https://github.com/jacken3/BigDataHomeWork",
    ),
    Text(
        "cluener/train.json",
        _read_without_labels,
        "CLUENER 2020's train split, text only",
        CORPORA["cluener"].author,
        CORPORA["cluener"].url,
    ),
]


def main(output: Path) -> None:
    fetch_assets(lambda path: path.parent != Path(BERT) and path.parent.name != "cmeee")
    sentences = [
        sentence
        for text in TEXTS
        for path in sorted(DOWNLOADS.glob(text.files))
        for document in text.read(path)
        for sentence in find_sentences(document)
    ]
    kept = drop_overlap(sentences, _read_held_out())
    print(f"{sum(map(len, kept)):,} characters; {len(sentences) - len(kept):,} sentences dropped")
    save(output, "\n".join(kept).encode())


def _read_held_out() -> Iterator[str]:
    """Every dev and test split that a figure in the docs comes from."""
    for name in ("msra", "resume", "weibo", "cluener"):
        splits = CORPORA[name].read()
        yield from (each.text for split in ("dev", "test") for each in splits[split])
    for path in (path for name in CHECKS for path in (DOWNLOADS / name).iterdir()):
        yield from _read_without_labels(path)


if __name__ == "__main__":
    typer.run(with_short_errors(main))
