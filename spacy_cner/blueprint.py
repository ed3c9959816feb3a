"""Descriptions of torch modules that can be made, pickled and kept without torch."""

import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from thinc.api import Model

from .arrays import Ints


class Layout(NamedTuple):
    """What initialisation decides about a network, beside its weights."""

    n_characters: int
    n_bigrams: int
    n_labels: int
    n_words: int = 0
    queries: tuple[Ints, Ints] | None = None  # features and lengths, a row for each label
    pretrained: dict[str, Any] | None = None  # the Hugging Face encoder's config
    token_width: int = 0  # of a spaCy tok2vec's vectors
    clusters: tuple[int, ...] | None = None  # the shape of the lexicon's centres


@dataclass
class Blueprint:
    """A module's class, as `package.module:Class`, and the settings from its config block."""

    path: str
    settings: dict[str, Any]
    tok2vec: Model | None = None  # a thinc layer that the module reads, outside torch

    def build(self, *sizes: Any) -> Any:
        """`sizes` are what only the enclosing module knows, such as the input's width."""
        return pkgutil.resolve_name(self.path)(*sizes, **self.settings)

    def walk(self) -> Iterator["Blueprint"]:
        yield self
        for setting in self.settings.values():
            if isinstance(setting, Blueprint):
                yield from setting.walk()

    def has(self, class_name: str) -> bool:
        return any(part.path.endswith(f":{class_name}") for part in self.walk())
