"""Reading text files in the encodings that Chinese text comes in."""

from pathlib import Path

from charset_normalizer import from_bytes

OTHER_ENCODINGS = ["utf_16", "gb18030", "cp950"]  # cp950 is Big5 as Windows writes it
# Fewer bytes than this do not tell GB18030 from Big5 when both fit.
ENOUGH_TO_CHOOSE = 20


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text, with line ends as they are and no byte-order mark. `name` is for errors."""
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"'{encoding}' is no encoding. Try utf-8, gb18030 or cp950.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    # Valid UTF-8 never gets here: charset-normalizer takes some of it (很开心~) for GB18030.
    matches = [] if encoding else list(from_bytes(data, cp_isolation=OTHER_ENCODINGS))
    if not matches or (len(matches) > 1 and len(data) < ENOUGH_TO_CHOOSE):
        raise ValueError(
            f"{name}, line {line}: not valid {encoding or 'UTF-8, nor clearly another encoding'}. "
            "Save it as UTF-8, or give annotate its --encoding, such as gb18030, or cp950 for Big5."
        )
    return str(matches[0]).removeprefix("\ufeff")


def read_lines(path: Path) -> list[str]:
    return split_lines(decode(path.read_bytes(), str(path)))


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators in their line."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
