"""Reading an annotation file in any of the formats."""

import json
from pathlib import Path

from ..annotation import LabelledText, Mention, label_text
from ..files import decode, split_lines
from .columns import read_columns
from .docbin import read_docbin
from .inline import read_inline
from .result import Corpus


def read_corpus(path: Path, *, format: str | None = None, encoding: str | None = None) -> Corpus:
    name, data = str(path), path.read_bytes()
    if path.suffix == ".spacy":
        format, texts = "spacy", list(read_docbin(data))
    else:
        text = decode(data, name, encoding).lstrip()
        lines = split_lines(text)
        if text.startswith("["):
            format, texts = "json", [_read_record(record) for record in json.loads(text)]
        elif text.startswith("{"):
            format, texts = "json", [_read_record(json.loads(line)) for line in lines if line]
        elif "/" in lines[0][1:]:
            format, texts = "inline", list(read_inline(lines, name))
        else:
            format, texts = "columns", list(read_columns(lines, name))
    if not texts:
        raise ValueError(f"{name} has no documents.")
    return Corpus(name, format, texts)


def _read_record(record: dict) -> LabelledText:
    mentions = [Mention(e["start"], e["end"], e["label"]) for e in record.get("ents", ())]
    for entity in record.get("entities", ()):
        mentions.append(Mention(entity["start_idx"], entity["end_idx"] + 1, entity["type"]))
    for label, quotes in record.get("label", {}).items():
        mentions += [Mention(s, e + 1, label) for places in quotes.values() for s, e in places]
    return label_text(record["text"], mentions)
