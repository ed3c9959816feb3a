"""Write a corpus's train, dev and test splits as DocBins."""

from pathlib import Path

import typer
from corpora import get_corpus
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_cner.cli.errors import with_short_errors
from spacy_cner.documents.write import make_gold_doc


def main(corpus: str, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    vocab = Vocab()
    for split, golds in get_corpus(corpus).read().items():
        docs = (make_gold_doc(vocab, gold) for gold in golds)
        DocBin(["ENT_IOB", "ENT_TYPE"], docs=docs).to_disk(output / f"{split}.spacy")
        characters = sum(len(gold.text) for gold in golds)
        entities = sum(len(gold.mentions) for gold in golds)
        print(
            f"{split}: {len(golds):,} sentences, {characters:,} characters, {entities:,} entities"
        )


if __name__ == "__main__":
    typer.run(with_short_errors(main))
