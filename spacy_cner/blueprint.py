"""Descriptions of torch modules that can be made, pickled and kept without torch."""

import pkgutil
from dataclasses import dataclass
from typing import Any, NamedTuple


class Sizes(NamedTuple):
    """What the training data decides about a network."""

    n_characters: int
    n_bigrams: int
    n_labels: int


@dataclass
class Blueprint:
    """A module's class, as `package.module:Class`, and the settings from its config block."""

    path: str
    settings: dict[str, Any]

    def build(self, *sizes: Any) -> Any:
        """`sizes` are what only the enclosing module knows, such as the input's width."""
        return pkgutil.resolve_name(self.path)(*sizes, **self.settings)
