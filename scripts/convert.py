"""Write a corpus's splits as DocBins."""

from pathlib import Path

import typer
from corpora import get_corpus

from spacy_cner.cli.errors import with_short_errors
from spacy_cner.corpus.docbin import write_docbin


def main(corpus: str, output: Path) -> None:
    for split, golds in get_corpus(corpus).read().items():
        write_docbin(golds, output / f"{split}.spacy")
        characters = sum(len(gold.text) for gold in golds)
        entities = sum(len(gold.all_mentions) for gold in golds)
        print(
            f"{split}: {len(golds):,} sentences, {characters:,} characters, {entities:,} entities"
        )


if __name__ == "__main__":
    typer.run(with_short_errors(main))
