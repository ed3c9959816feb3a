"""Precision, recall and F1 by exact character span and label."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import registry

from ..annotation import Mention, Range
from ..documents.read import SPANS_KEY, read_gold, to_mentions


class Comparison(NamedTuple):
    """One text's predictions against its gold."""

    right: set[Mention]
    wrong: set[Mention]
    missed: set[Mention]


@registry.scorers("spacy-cner.character_scorer.v1")
def character_scorer() -> Callable[..., dict[str, Any]]:
    return score_characters


def score_characters(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """`ents_*` for `doc.ents` against the flat gold, and `spans_sc_*` for the span group against
    all of it. spaCy's own scorer aligns tokens, and so counts 南京 as right where the gold word
    is 南京市."""
    flat, grouped = [], []
    for example in examples:
        gold, doc = read_gold(example.reference), example.predicted
        texts = doc.text, example.reference.text
        ents, group = (align(spans, *texts) for spans in (doc.ents, doc.spans.get(SPANS_KEY, ())))
        flat.append(compare(ents, gold.mentions, gold.unlabelled))
        grouped.append(compare(group, gold.all_mentions, gold.unlabelled))
    return _named_scores("ents", flat) | _named_scores(f"spans_{SPANS_KEY}", grouped)


def compare(
    found: Iterable[Mention], expected: Iterable[Mention], unlabelled: Sequence[Range]
) -> Comparison:
    """A wrong prediction that touches unlabelled text counts neither way."""
    found, expected = set(found), set(expected)
    wrong = {mention for mention in found - expected if not _touches(mention, unlabelled)}
    return Comparison(found & expected, wrong, expected - found)


def count_by_label(comparisons: Iterable[Comparison]) -> dict[str, PRFScore]:
    by_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for right, wrong, missed in comparisons:
        for mention in right:
            by_label[mention.label].tp += 1
        for mention in wrong:
            by_label[mention.label].fp += 1
        for mention in missed:
            by_label[mention.label].fn += 1
    return dict(sorted(by_label.items()))


def align(spans: Iterable[Span], text: str, reference: str) -> list[Mention]:
    """Spans of `text` at the reference's offsets. spaCy lets the two differ in white space."""
    mentions = to_mentions(spans)
    if text == reference:
        return mentions
    ours, theirs = (
        [i for i, character in enumerate(each) if not character.isspace()]
        for each in (text, reference)
    )
    if len(ours) != len(theirs):
        raise ValueError(
            f"The pipeline changed the text {reference[:20]!r} in more than its white space, "
            "so the offsets cannot be compared. Use a tokenizer that keeps the text."
        )
    bounds = ((bisect_left(ours, start), bisect_left(ours, end)) for start, end, _ in mentions)
    return [
        Mention(theirs[first], theirs[end - 1] + 1, mention.label)
        if first < end
        else mention  # all white space, so there is nothing to align
        for mention, (first, end) in zip(mentions, bounds, strict=True)
    ]


def _touches(mention: Mention, ranges: Sequence[Range]) -> bool:
    following = bisect_right(ranges, mention.start, key=lambda each: each[1])
    return following < len(ranges) and ranges[following][0] < mention.end


def _named_scores(prefix: str, comparisons: Iterable[Comparison]) -> dict[str, Any]:
    by_label = count_by_label(comparisons)
    total = sum(by_label.values(), PRFScore()).to_dict()
    scores = total | {"per_type": {label: score.to_dict() for label, score in by_label.items()}}
    return {f"{prefix}_{name}": value if by_label else None for name, value in scores.items()}
