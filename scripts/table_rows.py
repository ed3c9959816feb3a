"""The tables of docs/results.md: each figure's runs, and the paper's figure beside it."""

from pathlib import Path
from typing import NamedTuple

from corpora import SHIPPED_FOLDER

METRICS = Path("metrics")
THRESHOLD = 0.5  # keeps the entities that are more likely than not


class Run(NamedTuple):
    corpus: str
    config: str
    seed: int = 0
    start: str = ""  # a key of STARTS
    percent: int = 100  # of the training sentences
    steps: int = 0  # 0 is the corpus's own

    @property
    def name(self) -> str:
        start = f"-from_{self.start}" if self.start else ""
        part = f"-{self.percent}_percent" if self.percent < 100 else ""
        return f"{self.corpus}-{self.config}{start}{part}-{self.seed}"


class Cell(NamedTuple):
    runs: list[Run]
    paper: float | None = None


class Table(NamedTuple):
    columns: list[str]
    rows: dict[str, list[Cell]]
    thresholded: bool = False  # whether it also shows F1 at THRESHOLD


MSRA_BERT = Run("msra", "mrc_trf")
NESTED = Run("cmeee", "mrc")
SPANCAT = Run("cmeee", "spancat")  # trains for as long as NESTED did
STARTS: dict[str, str | Run] = {"shipped": SHIPPED_FOLDER, "msra": MSRA_BERT}


def _cell(
    corpus: str, config: str, paper: float | None = None, seeds: int = 1, start: str = ""
) -> Cell:
    return Cell([Run(corpus, config, seed, start) for seed in range(seeds)], paper)


def _both(config: str, *paper: float | None, seeds: int = 1, start: str = "") -> list[Cell]:
    return [
        _cell(corpus, config.format(corpus), figure, seeds, start)
        for corpus, figure in zip(("resume", "weibo"), paper, strict=True)
    ]


TABLES = {
    "tbac": Table(
        ["Resume", "Weibo"],
        {
            "**TBAC**": _both("tbac", 95.26, 60.24, seeds=3),
            "**TBAC**, started from `zh_cner_tbac`": _both(
                "tbac", None, None, seeds=3, start="shipped"
            ),
            "TBAC at the paper's sizes, no lexicon": _both("paper_{}", 95.26, 60.24),
            "ID-CNN": _both("idcnn", 94.14, 55.26),
            "BiLSTM": _both("bilstm", 94.48, 56.12),
            "Plain Transformer": _both("plain_transformer", 92.89, 47.66),
            "Two Transformers": _both("two_transformers", 94.44, 56.79),
            "Two BiLSTMs": _both("two_bilstms", 94.62, 54.33),
            "Concatenation for the gate": _both("concatenation", 94.73, 58.17),
        },
        thresholded=True,
    ),
    "pretrained": Table(
        ["Resume", "Weibo"],
        {
            "**TBAC**": _both("tbac_trf", 96.39, 70.64, start="msra"),
            "TBAC as a listener": [Cell([]), Cell([Run("weibo", "tbac_listener", steps=240)])],
            "ID-CNN (`idcnn_trf`)": [Cell([], 95.61), Cell([], 67.68)],
            "BiLSTM (`bilstm_trf`)": [Cell([], 96.19), Cell([], 69.15)],
        },
        thresholded=True,
    ),
    "mrc": Table(
        ["Test"],
        {
            "**On BERT**, MSRA": [Cell([MSRA_BERT], 94.89)],
            "Without an encoder, Resume": [_cell("resume", "mrc")],
        },
    ),
    "nested": Table(["CMeEE dev"], {"`mrc`": [Cell([NESTED])], "`spancat`": [Cell([SPANCAT])]}),
    "wcgan": Table(
        ["Resume", "Tourism"],
        {
            "**WCGAN**": [_cell("resume", "wcgan", 93.49, 3), _cell("tourism", "wcgan", 92.86)],
            "Word branch": [_cell("resume", "wgan", 91.37), _cell("tourism", "wgan")],
            "Character branch": [_cell("resume", "cgan", 92.25), _cell("tourism", "cgan")],
            "TBAC": [_cell("resume", "tbac", seeds=3), _cell("tourism", "tbac")],
        },
    ),
    "curve": Table(
        ["Resume"],
        {f"{n}%": [Cell([Run("resume", "wcgan", percent=n)])] for n in (1, 10, 20, 30, 40)},
    ),
}
