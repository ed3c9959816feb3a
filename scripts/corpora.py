"""The corpora that the project can train on: their files, splits, credit and recipe."""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from spacy_cner.annotation import LabelledText
from spacy_cner.corpus.columns import read_columns
from spacy_cner.corpus.inline import read_inline
from spacy_cner.corpus.source import Source

DOWNLOADS = Path("downloads")
SHIPPED_PACKAGE = Path("assets/zh_cner_tbac")
SHIPPED_FOLDER = (SHIPPED_PACKAGE / "zh_cner_tbac").as_posix()
BERT = (DOWNLOADS / "bert-base-chinese").as_posix()
SPLITS = ("train", "dev", "test")

# dh_msra.txt goes on with the test set after this many sentences.
MSRA_TRAIN_SENTENCES = 50_658
# Dev is one block in every 20. Blocks keep an article's sentences, which share names, together.
DEV_BLOCK_SENTENCES, BLOCKS_PER_DEV_BLOCK = 100, 20

Splits = dict[str, list[LabelledText]]

# Published scores count a broken tag sequence as an entity.
read_as_conlleval = partial(read_columns, keep_broken=True)


@dataclass
class Corpus:
    read: Callable[[], Splits]
    title: str
    author: str
    url: str
    terms: str
    steps: int
    char_vectors: str = BERT
    lexicon: str = "jieba"


def _read_msra() -> Splits:
    archive, test = DOWNLOADS / "msra/dh_msra.zip", DOWNLOADS / "msra/testright1.txt"
    source = Source(archive, zipfile.Path(archive, "dh_msra.txt").read_bytes())
    train = read_as_conlleval(source)[:MSRA_TRAIN_SENTENCES]
    dev = [
        sentence
        for index, sentence in enumerate(train)
        if index // DEV_BLOCK_SENTENCES % BLOCKS_PER_DEV_BLOCK == BLOCKS_PER_DEV_BLOCK // 2
    ]
    dev_texts = {sentence.text for sentence in dev}
    return {
        "train": [sentence for sentence in train if sentence.text not in dev_texts],
        "dev": dev,
        "test": list(read_inline(Source.open(test))),
    }


def _read_splits(reader: Callable, pattern: Path) -> Splits:
    paths = {split: str(pattern).format(split) for split in SPLITS}
    return {split: list(reader(Source.open(Path(path)))) for split, path in paths.items()}


NO_TERMS = "none stated: treat as research use"
CORPORA = {
    "msra": Corpus(
        _read_msra,
        title="MSRA (SIGHAN 2006)",
        author="Microsoft Research Asia",
        url="https://github.com/SophonPlus/ChineseNlpCorpus",
        terms=NO_TERMS,
        steps=15_000,
    ),
    "resume": Corpus(
        partial(_read_splits, read_as_conlleval, DOWNLOADS / "resume/{}.char.bmes"),
        title="Resume",
        author="Zhang and Yang, ACL 2018",
        url="https://github.com/jiesutd/LatticeLSTM",
        terms=NO_TERMS,
        steps=2000,
    ),
    "weibo": Corpus(
        partial(_read_splits, read_as_conlleval, DOWNLOADS / "weibo/weiboNER_2nd_conll.{}"),
        title="Weibo NER",
        author="Peng and Dredze 2015, revised by He and Sun 2017",
        url="https://github.com/hltcoe/golden-horse",
        terms="CC BY-SA 3.0",
        steps=1000,
    ),
    "sample": Corpus(
        partial(_read_splits, read_inline, Path("scripts/sample/{}.txt")),
        title="The spacy-cner sample (made-up sentences, model-labelled)",
        author="spacy-cner",
        url="",
        terms="MIT",
        steps=100,
        char_vectors=SHIPPED_FOLDER,
        lexicon=SHIPPED_FOLDER,
    ),
}


def get_corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise ValueError(f"No corpus is called '{name}'. Choose from {', '.join(CORPORA)}.")
    return CORPORA[name]


def get_char_vectors(corpus: str, vectors: str) -> str | None:
    """What the project's `vectors` variable means for `paths.char_vectors`."""
    named = {
        "auto": get_corpus(corpus).char_vectors,
        "bert": BERT,
        "shipped": SHIPPED_FOLDER,
        "random": None,
    }
    return named.get(vectors, vectors)
