"""Unlabelled documents as short passages, which a teacher labels one by one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from ..batch.inputs import Input
from ..batch.items import DOCUMENT, REJECT, read_items
from ..batch.journal import Totals
from ..batch.progress import Progress
from ..batch.readers import ReadOptions
from ..text.batching import batch_by_size

SENTENCE = re.compile(r".+?(?:。+[”’」』）)]*|$)")
CLAUSE = re.compile(r".{1,1000}?(?:[，；！？,;!?]+(?!\d{3})[”’」』）)]*|$)|.{1000}")
# A passage ends with the clause that reaches this length, so that a long sentence's easy
# parts need no teacher.
PASSAGE_LENGTH = 40


def read_documents(inputs: Sequence[Input], options: ReadOptions) -> Iterator[str]:
    """What cannot be read is reported and left out."""
    with closing(Progress(inputs, Totals(), None)) as progress:
        for item in read_items(inputs, options):
            if item.kind == DOCUMENT:
                yield item.text
            elif item.kind == REJECT:
                progress.show_reject(item.content)
            else:
                progress.say(item.content.decode())
            progress.advance(item)


def find_sentences(document: str) -> Iterator[str]:
    return (sentence for line in document.splitlines() for sentence in SENTENCE.findall(line))


def split_passages(documents: Iterable[str]) -> list[str]:
    """Each passage once, in the order of the text, with its runs of white space closed up."""
    passages = (
        " ".join("".join(clauses).split())
        for document in documents
        for sentence in find_sentences(document)
        for clauses in batch_by_size(CLAUSE.findall(sentence), PASSAGE_LENGTH, len)
    )
    return list(dict.fromkeys(filter(None, passages)))
