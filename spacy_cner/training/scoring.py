"""Precision, recall and F1 by exact character span and label."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from ..annotation import Mention
from ..documents.read import read_gold, to_mentions


@registry.scorers("spacy-cner.character_scorer.v1")
def character_scorer() -> Callable[..., dict[str, Any]]:
    return score_characters


def score_characters(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """spaCy's own scorer aligns tokens, and so counts 南京 as right where the gold word is
    南京市. A prediction that touches unlabelled text counts neither way."""
    by_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        gold = read_gold(example.reference)
        unlabelled_ends = [end for _, end in gold.unlabelled]
        expected, found = set(gold.mentions), set()
        for mention in _predicted_mentions(example):
            following = bisect_right(unlabelled_ends, mention.start)
            if following == len(unlabelled_ends) or gold.unlabelled[following][0] >= mention.end:
                found.add(mention)
        for mention in found & expected:
            by_label[mention.label].tp += 1
        for mention in found - expected:
            by_label[mention.label].fp += 1
        for mention in expected - found:
            by_label[mention.label].fn += 1
    if not by_label:
        return dict.fromkeys(["ents_p", "ents_r", "ents_f", "ents_per_type"])
    total = sum(by_label.values(), PRFScore())
    return {
        "ents_p": total.precision,
        "ents_r": total.recall,
        "ents_f": total.fscore,
        "ents_per_type": {label: by_label[label].to_dict() for label in sorted(by_label)},
    }


def _predicted_mentions(example: Example) -> list[Mention]:
    """At the reference's offsets. spaCy lets the two texts differ in white space."""
    mentions = to_mentions(example.predicted.ents)
    texts = example.predicted.text, example.reference.text
    if texts[0] == texts[1]:
        return mentions
    ours, theirs = ([i for i, each in enumerate(text) if not each.isspace()] for text in texts)
    return [
        Mention(theirs[bisect_left(ours, start)], theirs[bisect_left(ours, end) - 1] + 1, label)
        for start, end, label in mentions
    ]
