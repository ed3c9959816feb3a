"""From an annotation file to `.spacy` files."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..annotation import LabelledText
from ..saving import check_outputs
from .labels import check_labels, parse_labels, relabel
from .result import Corpus
from .split import split_texts

PARTS = ("train", "dev", "test")


def parse_shares(option: str) -> list[float]:
    """`DEV` or `DEV,TEST`"""
    try:
        shares = [float(share) for share in parse_labels(option)]
    except ValueError:
        shares = []
    if len(shares) not in (1, 2) or not (all(share > 0 for share in shares) and sum(shares) < 1):
        raise ValueError(
            f"'{option}' is no split. Give dev's share, such as 0.1, or dev's and test's, such as "
            "0.1,0.1. The rest is train."
        )
    return shares


def name_outputs(output: Path, shares: Sequence[float], *, given: Path, force: bool) -> list[Path]:
    """`output` or, with a split, a file beside it for each part. Each is checked to be free."""
    if output.suffix != ".spacy":
        raise ValueError(f"The output must be a file whose name ends in .spacy, not {output}.")
    parts = [output.with_suffix(f".{part}.spacy") for part in PARTS]
    paths = parts[: len(shares) + 1] if shares else [output]
    if len(shares) == 1 and parts[-1].exists():
        raise FileExistsError(
            f"{parts[-1]} is from another split, and the new train part may have its documents. "
            "Delete it, or choose another output."
        )
    check_outputs(paths, [given], force=force)
    return paths


def choose_labels(corpus: Corpus, rename: Mapping[str, str], keep: Collection[str]) -> Corpus:
    """Rename, then keep only the labels in `keep`, if it has any."""
    labels = corpus.count_labels()
    check_labels(rename, labels)
    check_labels(keep, {rename.get(label, label) for label in labels})
    return replace(corpus, texts=relabel(corpus.texts, rename=rename, keep=keep or None))


def split_parts(
    texts: Sequence[LabelledText], shares: Sequence[float], seed: int
) -> list[Sequence[LabelledText]]:
    """The rest, then a part for each share."""
    parts, left = [], 1.0
    for share in shares:
        texts, part = split_texts(texts, share / left, seed=seed)
        parts.append(part)
        left -= share
    return [texts, *parts]
