"""Reading text files in the encodings that Chinese text comes in."""

from pathlib import Path

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5"]


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text, with line ends as they are and no byte-order mark. `name` is for errors."""
    if encoding is None:
        best = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
        if best is None:
            raise ValueError(
                f"{name} is not text in UTF-8, UTF-16, GB18030 or Big5. Save it as UTF-8."
            )
        encoding = best.encoding
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(
            f"'{encoding}' is no encoding. Try utf-8, utf-16, gb18030 or big5."
        ) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{name}, line {line}: not valid {encoding}. Save it as UTF-8.") from None


def read_lines(path: Path) -> list[str]:
    return split_lines(decode(path.read_bytes(), str(path)))


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators in their line."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
