"""Finding the character vectors and the lexicon that a new model starts from."""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from spacy.util import get_package_path, is_package
from spacy.vocab import Vocab
from thinc.api import to_numpy

from .. import storage
from ..files import read_lines
from ..install import INSTALL_PIPELINE, SHIPPED_PIPELINE
from ..text.features import Featurizer
from ..text.folding import Folding, build_folding, to_text
from ..text.lexicon import MAX_WORD_LENGTH, Lexicon, Word, build_lexicon
from .clusters import Clusters, cluster_words
from .vectors import Vectors, read_encoder_table, read_word2vec

ENCODER_FILES = ("vocab.txt", "model.safetensors")
CHARACTER_TABLE = ".characters.weight"


def load_character_vectors(source: str | None) -> Vectors:
    """`source` is a word2vec text file, a `cner` pipeline, a BERT-style encoder's folder or
    Hugging Face name, or None for no vectors."""
    if source is None:
        return Vectors("", np.zeros((0, 0), np.float32))
    path = Path(source)
    if path.is_file():
        return read_word2vec(path, single_characters=True)
    if files := _component_files(source):
        from safetensors.numpy import load

        characters = Featurizer.from_bytes(files[storage.FEATURES]).characters
        for name, table in load(files[storage.WEIGHTS]).items():
            if name.endswith(CHARACTER_TABLE):
                return Vectors(to_text(characters), table[1:])
        raise ValueError(f"'{source}' has no character vectors. Give a pipeline with a CharEmbed.")
    if all((path / name).is_file() for name in ENCODER_FILES):
        return read_encoder_table(*(path / name for name in ENCODER_FILES))
    return read_encoder_table(*(_download(source, name) for name in ENCODER_FILES))


def load_lexicon(source: str | None, word_vectors: str | None = None) -> Lexicon:
    """`source` is "jieba", a file in jieba's dictionary format, a `cner` pipeline, or None
    for no words. The words that have vectors join them."""
    if source == "jieba":
        source = str(distribution("jieba").locate_file("jieba/dict.txt"))
    if source is None or Path(source).is_file():
        words = read_word_list(Path(source)) if source else []
        clusters = _load_clusters(word_vectors) if word_vectors else ()
        return build_lexicon(words, build_folding(), *clusters)
    if not (files := _component_files(source)):
        raise ValueError(
            f"No lexicon at '{source}'. Give \"jieba\", a dictionary file, a cner pipeline or null."
        )
    if word_vectors:
        raise ValueError(
            f"The lexicon of '{source}' is taken as it is. To add word vectors, set "
            '--paths.lexicon to "jieba", a dictionary file or null.'
        )
    return Featurizer.from_bytes(files[storage.FEATURES]).lexicon


def _load_clusters(source: str) -> Clusters:
    """From a word2vec text file, or the vectors of a spaCy pipeline."""
    if Path(source).is_file():
        read = read_word2vec(Path(source), single_characters=False)
        return cluster_words({word: row for row, word in enumerate(read.keys)}, read.vectors)
    saved = sorted((_find_folder(source) or Path(source)).rglob("vocab/key2row"))
    vocab = Vocab().from_disk(saved[0].parent, exclude=["lookups"]) if saved else Vocab()
    if not vocab.vectors.key2row:
        raise ValueError(
            f"No word vectors at '{source}'. Give a word2vec text file, or the name or folder of "
            "a spaCy pipeline with vectors: python -m spacy download zh_core_web_md"
        )
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    return cluster_words(rows, to_numpy(vocab.vectors.data))


def read_word_list(path: Path) -> list[Word]:
    """Lines of `word [frequency] [part of speech]`, parted by spaces, tabs or commas."""
    words = []
    for number, line in enumerate(read_lines(path), start=1):
        fields = line.replace(",", " ").split()
        if not fields:
            continue
        tag = fields.pop() if len(fields) > 1 and _is_tag(fields) else ""
        frequency = int(fields.pop()) if len(fields) > 1 and fields[-1].isdecimal() else 1
        text = " ".join(fields)
        if len(text) > MAX_WORD_LENGTH:
            raise ValueError(
                f"{path}, line {number}: a word may have {MAX_WORD_LENGTH} characters at most. "
                "Put one word on each line."
            )
        words.append(Word(text, frequency, tag.lower()))
    return words


def _is_tag(fields: list[str]) -> bool:
    """Whether the last field is a part of speech, not the end of a name such as Blue Heron."""
    last = fields[-1]
    return last.isascii() and last.isalpha() and (last.islower() or fields[-2].isdecimal())


def load_folding(source: str | None) -> Folding:
    """A pipeline's lexicon was folded by its own table, which is also quicker to load."""
    files = _component_files(source) if source and source != "jieba" else {}
    return Featurizer.from_bytes(files[storage.FEATURES]).folding if files else build_folding()


def load_component_files(source: str) -> dict[str, bytes]:
    if files := _component_files(source):
        return files
    raise ValueError(f"'{source}' is no trained cner pipeline. Give one's package name or folder.")


def _component_files(source: str) -> dict[str, bytes]:
    """The files of the `cner` component in a pipeline's folder or package, if it is one."""
    folder = _find_folder(source)
    saved = sorted(folder.rglob(storage.FEATURES)) if folder else []
    if not saved:
        return {}
    files = storage.read_files(saved[0].parent)
    storage.read_settings(files)  # refuses damage, and a newer format
    return files


def _find_folder(source: str) -> Path | None:
    if Path(source).is_dir():
        return Path(source)
    if source.isidentifier() and is_package(source):
        return get_package_path(source)
    if source == SHIPPED_PIPELINE:
        raise ValueError(f"{source} is not installed. {INSTALL_PIPELINE}")
    return None


def _download(model: str, file_name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model, file_name))
    except Exception as error:
        raise ValueError(
            f"No character vectors at '{model}': it is not a word2vec file, a cner pipeline or "
            f"a folder with {' and '.join(ENCODER_FILES)}, and Hugging Face did not give its "
            f"{file_name} ({type(error).__name__})."
        ) from None
