"""Reading text files in the encodings that Chinese text comes in."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

OTHER_ENCODINGS = ["gb18030", "cp950"]  # cp950 is Big5 as Windows writes it
# Fewer bytes than this do not tell GB18030 from Big5 when both fit.
ENOUGH_TO_CHOOSE = 20
CHUNK_BYTES = 1 << 16
REMEDY = "Save it as UTF-8, or name its encoding (--encoding), such as gb18030, or cp950 for Big5."

# What stands for bytes that cannot be decoded: a lone surrogate, which no sound text holds.
DAMAGE = "\udcff"
MARK_DAMAGE = "spacy_cner.mark_damage"
codecs.register_error(MARK_DAMAGE, lambda error: (DAMAGE, error.end))  # type: ignore[attr-defined]


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"'{encoding}' is no encoding. Try utf-8, gb18030 or cp950.") from None


def detect_encoding(sample: bytes) -> str | None:
    """From the start of a file, or of any line. A little damage does not change the answer."""
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # UTF-8 is not left to charset-normalizer, which takes some of it (很开心~) for GB18030.
    text = sample.decode("utf-8", MARK_DAMAGE)
    if text.count(DAMAGE) <= 2 * len(re.findall("[\u2000-\ud7ff\ue000-\U0010ffff]", text)):
        return "utf-8"
    lines = sample.splitlines(keepends=True)
    sound = b"".join(line for line in lines if DAMAGE not in line.decode("gb18030", MARK_DAMAGE))
    # Hive and PaddleNLP part fields with these, and charset-normalizer takes them for garbage.
    sound = sound.translate(None, b"\1\2\3")
    matches = [] if sound.isascii() else list(from_bytes(sound, cp_isolation=OTHER_ENCODINGS))
    if not matches or (len(matches) > 1 and len(sound) < ENOUGH_TO_CHOOSE):
        return None
    return matches[0].encoding


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text, with line ends as they are and no byte-order mark. `name` is for errors."""
    check_encoding(encoding)
    encoding = encoding or detect_encoding(data)
    text = data.decode(encoding or "utf-8", MARK_DAMAGE)
    if DAMAGE in text:
        line = line_at(text, text.index(DAMAGE))
        expected = encoding or "UTF-8, nor clearly another encoding"
        raise ValueError(f"{name}, line {line}: not valid {expected}. {REMEDY}")
    return text.removeprefix("\ufeff")


def decode_stream(file: IO[bytes], encoding: str | None = None) -> Iterator[str]:
    """As `decode`, in pieces, and with `DAMAGE` for bytes that are not valid."""
    decoder, mark = None, "\ufeff"
    while chunk := file.read(CHUNK_BYTES):
        if decoder is None and (encoding or not chunk.isascii()):
            chunk += file.read(CHUNK_BYTES) + file.readline(CHUNK_BYTES)
            encoding = encoding or detect_encoding(chunk)
            if encoding is None:
                raise ValueError(f"not valid UTF-8, nor clearly another encoding. {REMEDY}")
            decoder = codecs.getincrementaldecoder(encoding)(MARK_DAMAGE)
        yield (decoder.decode(chunk) if decoder else chunk.decode("ascii")).removeprefix(mark)
        mark = ""
    if decoder:
        yield decoder.decode(b"", final=True)


def stream_lines(pieces: Iterable[str], max_length: int) -> Iterator[str]:
    """Lines with their ends. One that is longer than `max_length` may lose its middle."""
    held = ""
    for piece in pieces:
        if "\n" in piece or "\r" in piece or held.endswith(("\n", "\r")):
            # The last line is held back, since a line feed may yet follow a carriage return.
            *lines, held = io.StringIO(held + piece, newline="")
            yield from lines
        elif len(held) <= max_length:
            held += piece
    if held:
        yield held


def read_lines(path: Path) -> list[str]:
    return split_lines(decode(path.read_bytes(), str(path)))


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators in their line."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def line_at(text: str, offset: int) -> int:
    return len(split_lines(text[:offset]))
