"""The corpora that the project can train on: their files, splits, credit and recipe."""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from spacy_cner.annotation import LabelledText
from spacy_cner.corpus.columns import read_columns
from spacy_cner.corpus.inline import read_inline
from spacy_cner.corpus.labels import relabel
from spacy_cner.corpus.read import read_corpus
from spacy_cner.corpus.source import Source
from spacy_cner.corpus.split import split_texts

DOWNLOADS = Path("downloads")
SHIPPED_PACKAGE = Path("assets/zh_cner_tbac")
SHIPPED_FOLDER = (SHIPPED_PACKAGE / "zh_cner_tbac").as_posix()
BERT = (DOWNLOADS / "bert-base-chinese").as_posix()
# Text of other kinds, which is only ever scored.
CHECKS = ("cnerta", "chinese", "uner")
SPLITS = ("train", "dev", "test")

# dh_msra.txt goes on with the test set after this many sentences.
MSRA_TRAIN_SENTENCES = 50_658
# Dev is one block in every 20. Blocks keep an article's sentences, which share names, together.
DEV_BLOCK_SENTENCES, BLOCKS_PER_DEV_BLOCK = 100, 20
SENTENCES_PER_KEPT = 4

Splits = dict[str, list[LabelledText]]

# Published scores count a broken tag sequence as an entity.
read_as_conlleval = partial(read_columns, keep_broken=True)


@dataclass
class Recipe:
    steps: int
    training: dict[str, Any] = field(default_factory=dict)  # changes to the config's [training]
    min_bigram_count: int = 0  # 0 leaves the config's
    evaluations: int = 10
    train: str = "train"
    dev: str = "dev"


@dataclass
class Corpus:
    read: Callable[[], Splits]
    title: str
    author: str
    url: str
    terms: str
    compact: Recipe
    pretrained: Recipe  # for a model with a pretrained encoder
    assets: str = ""  # its folder in downloads/, if not its own name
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
    train = [sentence for sentence in train if sentence.text not in dev_texts]
    return {
        "train": train,
        "small_train": _thin_out(train),
        "dev": dev,
        "small_dev": dev[::5],
        "test": list(read_inline(Source.open(test))),
    }


def _thin_out(sentences: list[LabelledText]) -> list[LabelledText]:
    """The first sentence to hold each name, and a few of the others."""
    seen: set[tuple[str, str]] = set()
    kept = []
    for index, sentence in enumerate(sentences):
        names = {(sentence.text[start:end], label) for start, end, label in sentence.mentions}
        if not names <= seen or index % SENTENCES_PER_KEPT == 0:
            kept.append(sentence)
            seen |= names
    return kept


def _read_splits(reader: Callable, pattern: Path) -> Splits:
    paths = {split: str(pattern).format(split) for split in SPLITS}
    return {split: list(reader(Source.open(Path(path)))) for split, path in paths.items()}


def _read_without_test(train: str, dev: str, labels: list[str] | None = None) -> Splits:
    """The public dev split serves as test, and a twentieth of train as dev."""
    known, test = (
        relabel(read_corpus(DOWNLOADS / each).texts, keep=labels) for each in (train, dev)
    )
    return dict(zip(SPLITS, (*split_texts(known, 0.05), test), strict=True))


read_cluener = partial(_read_without_test, "cluener/train.json", "cluener/dev.json")
NO_TERMS = "none stated: treat as research use"
CORPORA = {
    "msra": Corpus(
        _read_msra,
        title="MSRA (SIGHAN 2006)",
        author="Microsoft Research Asia",
        url="https://github.com/SophonPlus/ChineseNlpCorpus",
        terms=NO_TERMS,
        compact=Recipe(6000, evaluations=3, min_bigram_count=12),
        lexicon=SHIPPED_FOLDER,
        pretrained=Recipe(1650, evaluations=3, train="small_train", dev="small_dev"),
    ),
    "resume": Corpus(
        partial(_read_splits, read_as_conlleval, DOWNLOADS / "resume/{}.char.bmes"),
        title="Resume",
        author="Zhang and Yang, ACL 2018",
        url="https://github.com/jiesutd/LatticeLSTM",
        terms=NO_TERMS,
        compact=Recipe(1300, {"batcher.size": 1100}, evaluations=5),
        pretrained=Recipe(800, evaluations=4),
    ),
    "weibo": Corpus(
        partial(_read_splits, read_as_conlleval, DOWNLOADS / "weibo/weiboNER_2nd_conll.{}"),
        title="Weibo NER",
        author="Peng and Dredze 2015, revised by He and Sun 2017",
        url="https://github.com/hltcoe/golden-horse",
        terms="CC BY-SA 3.0",
        compact=Recipe(
            1000, {"batcher.size": 900, "dropout": 0.3, "optimizer.L2": 1.0}, evaluations=5
        ),
        lexicon=SHIPPED_FOLDER,
        pretrained=Recipe(720, evaluations=4),
    ),
    "cluener": Corpus(
        read_cluener,
        title="CLUENER 2020",
        author="Xu et al. 2020",
        url="https://github.com/CLUEbenchmark/CLUENER2020",
        terms=NO_TERMS,
        compact=Recipe(1600, {"batcher.size": 2000}, evaluations=5),
        pretrained=Recipe(1300, evaluations=4),
    ),
    "cmeee": Corpus(
        partial(_read_without_test, "cmeee/train_data.txt", "cmeee/CMeEE_dev.json"),
        title="CMeEE",
        author="CHIP 2020 and CBLUE",
        url="https://github.com/CBLUEbenchmark/CBLUE",
        terms=NO_TERMS,
        compact=Recipe(2000, {"batcher.size": 2000}, evaluations=2),
        pretrained=Recipe(2500, evaluations=4),
    ),
    "sample": Corpus(
        partial(_read_splits, read_inline, Path("scripts/sample/{}.txt")),
        title="The spacy-cner sample (made-up sentences, model-labelled)",
        author="spacy-cner",
        url="",
        terms="MIT",
        compact=Recipe(100),
        pretrained=Recipe(20, evaluations=1),
        char_vectors=SHIPPED_FOLDER,
        lexicon=SHIPPED_FOLDER,
    ),
}
CORPORA["tourism"] = replace(
    CORPORA["cluener"],
    read=partial(read_cluener, ["scene", "name", "address"]),
    title="CLUENER 2020's scene, name and address",
    assets="cluener",
)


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
