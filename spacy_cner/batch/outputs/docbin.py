"""A folder of DocBin shards. A token is a character, and the fields are in `doc.user_data`."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...annotation import Prediction, split_flat
from ...corpus.span_groups import fast_msgpack
from ...decoding.pairs import rank
from ...documents.read import read_text
from ...documents.write import write_predictions
from ...tokenizer import make_char_doc
from ..annotate import read_entities
from ..fields import Record, to_json
from . import jsonl as jsonl_format

SHARD_BYTES = 2_000_000  # of JSONL; a DocBin is built whole in memory


@fast_msgpack()
def write(jsonl: Path, path: Path, sources: Sequence[Path]) -> None:
    """Shards that an interrupted call finished are kept."""
    path.mkdir(exist_ok=True)
    vocab, unfinished = Vocab(), path.with_name("shard")
    for number, records in enumerate(jsonl_format.read_batches(jsonl, SHARD_BYTES)):
        shard = path / f"{number:08}.spacy"
        if not shard.exists():
            docs = (_to_doc(vocab, record) for record in records)
            with unfinished.open("wb") as file:
                file.write(DocBin(["ENT_IOB", "ENT_TYPE"], True, docs).to_bytes())
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(shard)


def _to_doc(vocab: Vocab, record: Record) -> Doc:
    doc = make_char_doc(vocab, record.pop("text"))
    found = [Prediction(*map(entity.get, Prediction._fields)) for entity in record.pop("ents")]
    # An entity with no score is from a rule, and sure.
    ranked = sorted(found, key=lambda each: rank(each._replace(score=each.score or 1)))
    write_predictions(doc, *split_flat(ranked))
    doc.user_data.update(json.loads(to_json(record), parse_int=_fit_msgpack))
    return doc


def _fit_msgpack(digits: str) -> int | str:
    return int(digits) if -(2**63) <= int(digits) < 2**64 else digits


def read(path: Path) -> Iterator[Record]:
    vocab = Vocab()
    for shard in sorted(path.glob("*.spacy")) if path.is_dir() else [path]:
        with fast_msgpack():
            docs = DocBin(store_user_data=True).from_disk(shard).get_docs(vocab)
            records = list(map(_to_record, docs))
        yield from records


def _to_record(doc: Doc) -> Record:
    text = read_text(doc)
    fields = {key: value for key, value in doc.user_data.items() if isinstance(key, str)}
    own = {"id": fields["id"], "text": text, "ents": read_entities(doc, text)}
    return json.loads(to_json(fields)) | own  # msgpack gives tuples for lists
