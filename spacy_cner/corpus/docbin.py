"""spaCy's own `.spacy` files."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..annotation import LabelledText
from ..documents.read import read_gold
from ..documents.write import make_gold_doc


def read_docbin(data: bytes) -> Iterator[LabelledText]:
    return map(read_gold, DocBin().from_bytes(data).get_docs(Vocab()))


def write_docbin(texts: Iterable[LabelledText], path: Path) -> None:
    """The file appears only once it is whole."""
    vocab = Vocab()
    docs = DocBin(["ENT_IOB", "ENT_TYPE"], docs=(make_gold_doc(vocab, text) for text in texts))
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        partial = Path(folder) / path.name
        docs.to_disk(partial)
        partial.replace(path)
