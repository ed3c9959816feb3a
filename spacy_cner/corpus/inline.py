"""`chunk/tag` parted by spaces, a document a line: MSRA's format, and People's Daily's."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from ..annotation import LabelledText, Mention, label_text
from .sentences import Sentence, label_sentences
from .sequences import pair_tags
from .source import Source, quoted
from .tags import parse_tag
from .words import join_words

LABELS = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
COMMON_PARTS_OF_SPEECH = ("n", "v", "w", "u", "p", "d", "m", "r", "a", "c")
TWO_CHARACTER_SURNAMES = re.compile(
    "欧阳|司马|诸葛|司徒|司空|上官|南宫|令狐|皇甫|夏侯|东方|尉迟|公孙|慕容|长孙|宇文|端木|轩辕|"
    "西门|独孤|呼延|申屠|钟离|闻人|澹台|淳于|太史|濮阳|赫连|万俟|拓跋|完颜|鲜于"
)
_TAG = re.compile(r"/([A-Za-z][\w.-]*)(?=[\s\]]|$)", re.ASCII)
_FIELD = re.compile(r"[^ \t]+")
_CHUNK = re.compile(r"(.*)/([A-Za-z][\w.-]*)", re.ASCII)
# Some editions give a word's pronunciation, as in 为{wei4}/p.
_WORD = re.compile(
    r"(\[{0,8})(.+?)(?:\{[a-z0-9]{2,20}\})?/([A-Za-z]+[0-9]?)((?:\]/?[A-Za-z]+[0-9]?){0,8})"
)
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}(/m)?")


def is_inline(lines: Iterable[str]) -> bool:
    """Whether at least half of the lines end in a tag."""
    lasts = [line.split()[-1] for line in lines]
    tagged = [last for last in lasts if _CHUNK.fullmatch(last) or _WORD.fullmatch(last)]
    return bool(tagged) and 2 * len(tagged) >= len(lasts)


def read_inline(source: Source) -> Iterable[LabelledText]:
    tags = Counter(tag.lower() for line in source.sample for tag in _TAG.findall(line))
    lines = _read_tagged_lines(source)
    if sum(tag[1:2] in ("-", "_") and parse_tag(tag) is not None for tag in tags) > 1:
        return label_sentences(_read_tokens(lines, source), source)
    has_every_word = sum(tags[tag] for tag in COMMON_PARTS_OF_SPEECH) >= tags["o"]
    read_line = _read_words if has_every_word else _read_chunks
    return (each for number, line in lines if (each := read_line(line, number, source)).text)


def _read_tagged_lines(source: Source) -> Iterator[tuple[int, str]]:
    for number, line in source.filled_lines():
        if _TAG.search(line):
            yield number, line.removeprefix("\ufeff")  # where two files were joined
        else:
            source.note(number, f"skipped {quoted(line)}, which has no tag")


def _read_tokens(lines: Iterable[tuple[int, str]], source: Source) -> Iterator[Sentence]:
    """`北/B-LOC 京/I-LOC`"""
    for number, line in lines:
        tokens, _, tags = zip(*(x.rpartition("/") for x in _FIELD.findall(line)), strict=True)
        yield from pair_tags(tokens, tags, number, source)


def _read_chunks(line: str, number: int, source: Source) -> LabelledText:
    """MSRA: a chunk is an entity, or all that lies between two. It may have spaces in it."""
    chunks, mentions, length = [], [], 0
    start = None  # of the chunk, in the line
    for field in _FIELD.finditer(line.rstrip()):
        start = field.start() if start is None else start
        if match := _CHUNK.fullmatch(field[0]):
            chunk, tag = line[start : field.start()] + match[1] or " ", match[2]
            if tag.lower() != "o":
                mentions.append(Mention(length, length + len(chunk), LABELS.get(tag.lower(), tag)))
            chunks.append(chunk)
            length, start = length + len(chunk), None
    if start is not None:
        chunks.append(line[start:].rstrip())
        source.lose(number, f"{quoted(chunks[-1])} has no tag, and was taken as /o")
    return LabelledText("".join(chunks), mentions)


def _read_words(line: str, number: int, source: Source) -> LabelledText:
    """People's Daily: each word has its part of speech, and brackets make compounds."""
    fields = line.split()
    words: list[str] = []
    tags, opened, spans = [], [], []
    for field in fields[1:] if _LINE_ID.fullmatch(fields[0]) else fields:
        match = _WORD.fullmatch(f" {field}" if _TAG.fullmatch(field) else field)  # a tagged space
        if not match:
            source.lose(number, f"{quoted(field)} has no tag, and was taken as no entity")
        brackets, word, tag, closings = match.groups() if match else ("", field, "", "")
        opened += [len(words)] * len(brackets)
        words.append(word)
        tags.append(tag.lower())
        for closing in closings.lower().replace("/", "").split("]")[1:]:
            if opened:
                spans.append((opened.pop(), len(words), closing))
            else:
                source.lose(number, f"{quoted(field)} closes a compound that was never opened")
    for first in opened:
        source.lose(number, f"the compound that starts at {quoted(words[first])} is never closed")
    spans += [(index, index + 1, tag) for index, tag in enumerate(tags) if tag[:2] in ("ns", "nt")]
    spans += [(first, last, "nr") for first, last in _find_people(words, tags)]
    text, starts, ends = join_words(words)
    # Later editions refine the tags: ntc is a company, nsf a foreign place.
    labelled = [(first, last, LABELS[tag[:2]]) for first, last, tag in spans if tag[:2] in LABELS]
    return label_text(text, [Mention(starts[i], ends[j - 1], label) for i, j, label in labelled])


def _find_people(words: list[str], tags: list[str]) -> Iterator[tuple[int, int]]:
    """A surname and a given name are two words, and in a list nothing parts the people."""
    for is_name, run in groupby(range(len(words)), key=lambda index: tags[index][:2] == "nr"):
        if not is_name:
            continue
        places = list(run)
        first, end = places[0], places[-1] + 1
        if [len(word) for word in words[first:end]] == [1, 1, 2]:  # a husband's surname first
            yield first, end
            continue
        while first < end:
            is_surname = len(words[first]) == 1 or TWO_CHARACTER_SURNAMES.fullmatch(words[first])
            size = 2 if first + 1 < end and (is_surname or tags[first + 1] == "nrg") else 1
            yield first, first + size
            first += size
