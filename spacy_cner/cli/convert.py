"""`spacy-cner convert`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

FORMAT_HELP = (
    "The format, if it is not recognised: boson, brat, cluener, cmeee, columns, doccano, inline, "
    "jsonl, label-studio, prodigy, sequences, spacy, spans or yedda."
)


def convert(
    annotations: Annotated[
        Path, Argument(metavar="IN", help="An annotation file, or a brat folder.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The .spacy file to write.")],
    format: Annotated[str | None, Option(help=FORMAT_HELP)] = None,
    encoding: Annotated[str | None, Option(help="The input's encoding, if known.")] = None,
    rename: Annotated[str, Option(metavar="OLD=NEW,...", help="Rename labels.")] = "",
    labels: Annotated[str, Option(metavar="A,B,...", help="Keep only these, once renamed.")] = "",
    split: Annotated[
        str,
        Option(
            metavar="DEV[,TEST]",
            help="Shares to hold out, such as 0.1. Writes OUT.train.spacy, OUT.dev.spacy, ...",
        ),
    ] = "",
    seed: Annotated[int, Option(help="Seeds the split.")] = 0,
    force: Annotated[bool, Option("--force", help="Overwrite the output.")] = False,
) -> None:
    """Turn an annotation file into a .spacy file, and list what could not be kept."""
    from ..corpus.convert import choose_labels, name_outputs, parse_shares, split_parts
    from ..corpus.docbin import write_docbin
    from ..corpus.labels import parse_labels, parse_renames
    from ..corpus.read import read_corpus
    from ..corpus.result import Corpus

    renames, keep = parse_renames(rename), parse_labels(labels)
    shares = parse_shares(split) if split else []
    paths = name_outputs(output, shares, given=annotations, force=force)
    corpus = read_corpus(annotations, format=format, encoding=encoding)
    chosen = choose_labels(corpus, renames, keep) if renames or keep else corpus
    parts = split_parts(chosen.texts, shares, seed)
    print(corpus.summary())
    for path, texts in zip(paths, parts, strict=True):
        write_docbin(texts, path)
        is_changed = shares or chosen is not corpus
        print(f"Wrote {Corpus(str(path), 'spacy', list(texts)).summary() if is_changed else path}")
