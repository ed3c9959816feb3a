"""Renaming and selecting labels."""

import re
from collections.abc import Collection, Iterable, Mapping

from ..annotation import LabelledText, label_text


def parse_labels(option: str) -> list[str]:
    """`A,B`. A Chinese keyboard's comma serves too."""
    return [label.strip() for label in re.split("[,，]", option) if label.strip()]


def parse_renames(option: str) -> dict[str, str]:
    """`OLD=NEW,OLD=NEW`"""
    renames: dict[str, str] = {}
    for pair in parse_labels(option):
        old, _, new = (part.strip() for part in pair.partition("="))
        if not old or not new or "=" in new:
            raise ValueError(f"'{pair}' is no renaming. Write OLD=NEW, as in name=PER,company=ORG.")
        if renames.setdefault(old, new) != new:
            raise ValueError(f"{old} is renamed both {renames[old]} and {new}. Choose one.")
    return renames


def check_labels(named: Iterable[str], known: Collection[str]) -> None:
    """A mistyped label would otherwise rename nothing, or select nothing, without a word."""
    if unknown := [label for label in named if label not in known]:
        raise ValueError(
            f"No entity has the label {', '.join(unknown)}. "
            f"The labels are {', '.join(sorted(known))}."
        )


def relabel(
    texts: Iterable[LabelledText],
    *,
    rename: Mapping[str, str] | None = None,
    keep: Collection[str] | None = None,
) -> list[LabelledText]:
    """Rename, then keep only the labels in `keep`, if it is given.

    A nested entity joins the flat subset once nothing overlaps it.
    """
    rename = rename or {}
    relabelled = []
    for text in texts:
        old = text.all_mentions
        new = [m._replace(label=rename.get(m.label, m.label)) for m in old]
        new = [mention for mention in new if keep is None or mention.label in keep]
        if new != old:
            text = label_text(text.text, new)._replace(unlabelled=text.unlabelled)
        relabelled.append(text)
    return relabelled
