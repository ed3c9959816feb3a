"""Names that the user knows better than the model does."""

from .matching import Dictionary
from .names_file import read_names

__all__ = ["Dictionary", "read_names"]
