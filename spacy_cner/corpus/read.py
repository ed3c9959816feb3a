"""Reading annotations from a file or a folder, in any of the formats."""

from pathlib import Path
from unicodedata import normalize

from ..batch.outputs import REJECTS, check_finished, is_unfinished
from ..tokenizer import MAX_LENGTH
from ..wording import count_of
from .formats import FORMATS, read_source
from .result import Corpus, Problem
from .source import Source

# The files that are read from a folder: those of the first kind that it has.
FOLDER_SUFFIXES = (".ann", ".spacy", ".jsonl")
# In these, "no entities" is stated, and cannot come of misreading a file.
OWN_FORMATS = ("jsonl", "spacy")
PROBLEMS_IN_AN_ERROR = 10


def read_corpus(path: Path, *, format: str | None = None, encoding: str | None = None) -> Corpus:
    """`format` and `encoding` are recognised if they are not given. An empty result is an error."""
    if format is not None and (format := format.lower()) not in FORMATS:
        raise ValueError(f"No format is called '{format}'. Choose from {', '.join(FORMATS)}.")
    corpus, formats = Corpus(str(path), "", []), set()
    files, corpus.notes = _find_files(path, format)
    for file in files:
        source = Source.open(file, encoding)
        try:
            found, texts = read_source(source, format)
        except RecursionError:
            raise source.error(None, "its JSON nests too deeply. Export it again.") from None
        if any(len(text.text) > MAX_LENGTH for text in texts):
            raise source.error(None, f"a document has over {MAX_LENGTH:,} characters. Split it.")
        formats.add(found)
        corpus.texts += texts
        corpus.problems += sorted(source.problems, key=lambda problem: problem.line or 0)
        corpus.notes += sorted(source.notes, key=lambda note: note.line or 0)
    corpus.format = ", ".join(sorted(formats))
    _refuse_empty(corpus)
    _note_similar_labels(corpus)
    return corpus


def _find_files(path: Path, format: str | None) -> tuple[list[Path], list[Problem]]:
    """The files to read, and a note on each of a folder's others."""
    check_finished(path)
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist. Give an annotation file or a brat folder.")
    if not path.is_dir():
        annotations = path.with_suffix(".ann")
        is_brat_text = (
            path.suffix.lower() == ".txt" and format in (None, "brat") and annotations.is_file()
        )
        return [annotations if is_brat_text else path], []
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    whole = [file for file in files if not (is_unfinished(file) or file.name.endswith(REJECTS))]
    for suffix in FOLDER_SUFFIXES:
        if chosen := [file for file in whole if file.suffix.lower() == suffix]:
            # brat's a.ann goes with a.txt, and YEDDA's a.txt.ann does too.
            known = {*chosen, *(file.with_suffix(end) for file in chosen for end in (".txt", ""))}
            others = [file for file in files if file not in known and file.suffix != ".conf"]
            reason = f"not read: it is no finished {suffix} file, nor the text of one"
            return chosen, [Problem(str(file), None, reason) for file in others]
    raise ValueError(f"{path} is a folder with no .ann, .spacy or .jsonl files. Name one file.")


def _note_similar_labels(corpus: Corpus) -> None:
    """They are not merged: a scheme may mean something by the difference."""
    commonest: dict[str, str] = {}
    for label, _ in corpus.count_labels().most_common():
        usual = commonest.setdefault(normalize("NFKC", label).casefold().rstrip(".。"), label)
        if usual != label:
            reason = f"{label} and {usual} are two labels; convert's --rename can make them one"
            corpus.notes.insert(0, Problem(corpus.name, None, reason))


def _refuse_empty(corpus: Corpus) -> None:
    is_stated = corpus.format in OWN_FORMATS and not corpus.problems
    if any(text.mentions or (is_stated and not text.unlabelled) for text in corpus.texts):
        return
    found = f"{count_of(len(corpus.texts), 'document')} and no entities"
    details = [*corpus.problems, *corpus.notes][:PROBLEMS_IN_AN_ERROR]
    raise ValueError(
        f"{corpus.name}, read as {corpus.format}, has {found}. Check that it is annotated, "
        "or name its --format." + "".join(f"\n  {detail}" for detail in details)
    )
