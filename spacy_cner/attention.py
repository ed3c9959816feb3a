"""WCGAN's attention weights, as numbers and as a heat map."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .arrays import Floats, Ints
from .component import Cner
from .inference import InlineExecutor, Scoring
from .report.pages import render_page
from .saving import save


def read_attention(component: Cner, text: str) -> dict[str, list[float]]:
    """For the branch "words" and the branch "characters", a weight for each character of `text`.

    Over a sentence that fits a window, a branch's weights add up to 1; a word's characters all
    have its weight, which counts once. What the model skips, such as a line break, has 0.
    """
    sentences = component.featurizer.split([text])
    features, runner = component.featurizer(sentences), component.network.runner
    from .nn.wcgan import Branch

    def read(branch: Branch) -> list[float]:
        def attend(windows: Ints, lengths: Ints) -> list[Floats]:
            return [runner.attend(branch, windows, lengths), np.zeros(0)]

        weights = np.zeros(len(text))
        if len(features):
            scoring = Scoring(
                sentences,
                lambda rows, lengths: (features[rows], lengths),
                attend,
                window_size=component.window_size,
                executor=InlineExecutor(),
            )
            weights[sentences.offsets] = scoring.result()[0][:, 0]
        return weights.tolist()

    branches = [layer for layer in runner.module.modules() if isinstance(layer, Branch)]
    if not branches:
        raise ValueError("This model has no WCGAN branch. Train one with configs/wcgan.cfg.")
    return {branch.name: read(branch) for branch in branches}


def draw_attention(component: Cner, texts: Sequence[str], path: Path | str) -> None:
    """Write one self-contained HTML page."""
    texts = [texts] if isinstance(texts, str) else texts
    maps = [(text, read_attention(component, text)) for text in texts if text]
    save(Path(path), render_page("attention.html", maps=maps))
