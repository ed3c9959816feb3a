"""Advice for when the model and the gold name their labels differently."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from ..annotation import Mention

# A label is taken to mean one of the other side's if the spans that they have in common are
# this share of its own, and, so that a few strays prove nothing, this share of the other's.
OWN_SHARE, OTHER_SHARE = 1 / 3, 1 / 20

Side = Sequence[Collection[Mention]]  # each text's entities


def labels_of(side: Side) -> set[str]:
    return {mention.label for mentions in side for mention in mentions}


def hint_at_labels(
    gold: Side,
    found: Side,
    model_labels: set[str],
    *,
    names: Mapping[str, str],
    labels: Collection[str] | None,
) -> list[str]:
    """Empty if every scored label can match. Both sides come with all their labels, renamed:
    `names` gives each label of either its present name."""
    gold_labels = labels_of(gold)
    model_only, gold_only = labels_of(found) - gold_labels, gold_labels - model_labels
    hints = [
        f"{sentence}: {', '.join(sorted(scored))}."
        for sentence, unmatched in (
            ("The gold never uses these labels, so each such prediction is wrong", model_only),
            ("The model never uses these labels, so each such entity is missed", gold_only),
        )
        if (scored := unmatched if labels is None else unmatched.intersection(labels))
    ]
    if not hints:
        return []

    guessed = _guess_partners(found, gold, model_only)
    unclaimed = gold_only.difference(guessed.values())
    for old, new in _guess_partners(gold, found, unclaimed).items():
        guessed[old] = guessed.get(new, new)
    shared = _renamed(gold_labels, guessed) & _renamed(model_labels, guessed)
    if labels is not None:
        shared &= _renamed(labels, guessed)
    if not shared:
        return [*hints, "If some mean the same, join them with --rename OLD=NEW,OLD=NEW."]
    options = ["--labels", ",".join(sorted(shared))]
    final = {old: guessed.get(new, new) for old, new in sorted(names.items())}
    if renames := [f"{old}={new}" for old, new in final.items() if old != new]:
        options = ["--rename", ",".join(renames), *options]
    basis = ", guessing from spans that coincide" if guessed else ""
    return [*hints, f"To score what both sides have{basis}: {shlex.join(options)}"]


def _guess_partners(side: Side, other: Side, unmatched: Collection[str]) -> dict[str, str]:
    totals, other_totals = (Counter(m.label for each in s for m in each) for s in (side, other))
    together: Counter[tuple[str, str]] = Counter()
    for mentions, others in zip(side, other, strict=True):
        label_at = {mention[:2]: mention.label for mention in sorted(others)}
        for start, end, label in mentions:
            if label in unmatched and (start, end) in label_at:
                together[label, label_at[start, end]] += 1
    return {
        label: partner
        for (label, partner), count in sorted(together.items(), key=lambda each: each[::-1])
        if count >= max(OWN_SHARE * totals[label], OTHER_SHARE * other_totals[partner])
    }


def _renamed(labels: Iterable[str], rename: Mapping[str, str]) -> set[str]:
    return {rename.get(label, label) for label in labels}
