"""A spaCy corpus reader for every format that `convert` reads."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry
from thinc.api import Config

from ..annotation import LabelledText
from ..corpus.read import read_corpus
from ..corpus.split import split_texts
from ..documents.write import make_example
from .batcher import cut

READER = "spacy-cner.Corpus.v1"
FOLDER_SUFFIXES = (".spacy", ".ann", ".txt", ".jsonl", ".gz")
LONGEST_PIECE = 1000  # characters, so that a few long documents can be split too


@registry.readers(READER)
def corpus_reader(
    path: str | None,
    format: str | None = None,
    encoding: str | None = None,
    dev_share: float = 0.0,
    is_dev: bool = False,
) -> Callable[[Language], Iterator[Example]]:
    """Texts and entities, and no other annotation. With a `dev_share`, the file is split,
    always alike, and this reads one side."""
    return partial(_examples, partial(read_texts, path, format, encoding, dev_share, is_dev))


def use_reader(config: Config, **settings: Any) -> None:
    """Have the config read `paths.train` and `paths.dev` with this reader."""
    for split in ("train", "dev"):
        reader = {"@readers": READER, "path": f"${{paths.{split}}}", "is_dev": split == "dev"}
        config["corpora"][split] = reader | settings


def _examples(read: Callable[[], list[LabelledText]], nlp: Language) -> Iterator[Example]:
    return (make_example(nlp.vocab, gold) for gold in read() if gold.text)


def read_texts(
    path: str | None,
    format: str | None = None,
    encoding: str | None = None,
    dev_share: float = 0.0,
    is_dev: bool = False,
) -> list[LabelledText]:
    if path is None:
        raise ValueError("A corpus has no path. Give --paths.train and --paths.dev.")
    file = Path(path)
    changes = [each.stat().st_mtime_ns for each in data_files(file)]
    texts = _read_once(file, format, encoding, max(changes, default=0))
    if not dev_share:
        return texts
    return hold_out(texts, dev_share)[is_dev]


def hold_out(
    texts: Sequence[LabelledText], share: float
) -> tuple[list[LabelledText], list[LabelledText]]:
    return split_texts([piece for gold in texts for piece in cut(gold, LONGEST_PIECE)], share)


def data_files(path: Path) -> list[Path]:
    """The file, or what a folder's corpus is read from. The run's own output may lie there too."""
    inside = [file for file in sorted(path.rglob("*")) if file.suffix.lower() in FOLDER_SUFFIXES]
    return [file for file in (path, *inside) if file.is_file()]


@lru_cache(maxsize=2)
def _read_once(
    path: Path, format: str | None, encoding: str | None, changed_at: int
) -> list[LabelledText]:
    """spaCy asks for the training data three times, and for the dev data at each evaluation."""
    corpus = read_corpus(path, format=format, encoding=encoding)
    print(corpus.summary(), file=sys.stderr)
    return corpus.texts
