"""A teacher's labels, kept in a file so that no passage is labelled twice."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..annotation import LabelledText, Mention, split_flat
from ..batch.annotate import BATCH_DOCUMENTS
from ..documents.read import SPANS_KEY, to_mentions
from ..pipelines import digest_pipeline


def label_passages(teacher: Language, passages: Sequence[str], cache: Path) -> list[LabelledText]:
    """In `cache`, each teacher has a file of the records that `annotate` writes, less scores."""
    path = cache / f"labels-{digest_pipeline(teacher)[:16]}.jsonl"
    cache.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path.with_suffix(".lock"), timeout=0), path.open("a+b") as file:
            known = {each.text: each for each in _read_records(file)}
            missing = [passage for passage in passages if passage not in known]
            n_missing, total = (sum(map(len, each)) for each in (missing, passages))
            print(
                f"Labelling {n_missing:,} characters, with {total - n_missing:,} cached.",
                file=sys.stderr,
            )
            with tqdm(total=n_missing, unit=" characters", unit_scale=True, disable=None) as bar:
                docs = teacher.pipe(missing, batch_size=BATCH_DOCUMENTS)
                for passage, doc in zip(missing, docs, strict=True):
                    record = _to_record(passage, doc)
                    file.write(record)
                    file.flush()
                    known[passage] = _from_record(record)
                    bar.update(len(passage))
    except Timeout:
        raise OSError(
            f"Another run is labelling into {cache}. Wait, or give another --cache."
        ) from None
    return [known[passage] for passage in passages]


def _read_records(file: IO[bytes]) -> Iterator[LabelledText]:
    """A last line that a kill cut short is removed."""
    file.seek(0)
    size = 0
    for number, line in enumerate(file, start=1):
        if not line.endswith(b"\n"):
            break
        try:
            yield _from_record(line)
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{file.name}, line {number} is damaged. Delete the line.") from None
        size += len(line)
    file.truncate(size)


def _to_record(passage: str, doc: Doc) -> bytes:
    """In the order in which spans claim the flat subset: `doc.ents`, and then the longest."""
    if doc.text != passage:
        raise ValueError(f"The teacher changed the text {passage!r:.30}, so its offsets are wrong.")
    others = sorted(doc.spans.get(SPANS_KEY, ()), key=lambda span: -len(span.text))
    mentions = dict.fromkeys(to_mentions([*doc.ents, *others]))
    ents = [each._asdict() | {"text": passage[each.start : each.end]} for each in mentions]
    return json.dumps({"text": passage, "ents": ents}, ensure_ascii=False).encode() + b"\n"


def _from_record(line: bytes) -> LabelledText:
    record = json.loads(line)
    flat, nested = split_flat(Mention(e["start"], e["end"], e["label"]) for e in record["ents"])
    return LabelledText(record["text"], flat, nested=nested)
