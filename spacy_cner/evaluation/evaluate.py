"""Comparing a pipeline with labelled texts."""

from collections.abc import Collection, Mapping, Sequence

from spacy.language import Language

from ..annotation import LabelledText, Mention
from ..corpus.labels import check_labels
from ..training.scoring import compare
from .hints import hint_at_labels, labels_of
from .nesting import count_disjoint, find_inner, overlap
from .predictions import Found, Predictions, best_scores, predict
from .result import Evaluation, Judged


def evaluate(
    nlp: Language,
    golds: Sequence[LabelledText],
    *,
    rename: Mapping[str, str] | None = None,
    labels: Collection[str] | None = None,
    outermost: bool = False,
    spans: str | None = None,
) -> Evaluation:
    """Score by exact character span and label: `evaluate(nlp, golds).scores["overall"]["f"]`.

    Every gold entity counts whatever the model, so that two models' scores compare. On both
    sides, labels are renamed, then inner spans dropped if `outermost`, then `labels` selected.
    """
    if not any(gold.mentions for gold in golds):
        raise ValueError("The gold has no entities, so there is nothing to score against.")
    want_nested = outermost or any(gold.nested for gold in golds)
    predictions = predict(nlp, [gold.text for gold in golds], spans=spans, want_nested=want_nested)
    return judge(predictions, golds, rename=rename, labels=labels, outermost=outermost)


def judge(
    predictions: Predictions,
    golds: Sequence[LabelledText],
    *,
    rename: Mapping[str, str] | None = None,
    labels: Collection[str] | None = None,
    outermost: bool = False,
) -> Evaluation:
    """`evaluate`, for predictions that are already made."""
    rename = rename or {}
    expected: list[Found] = [dict.fromkeys(gold.all_mentions) for gold in golds]
    model_labels = labels_of(predictions.found) | predictions.labels
    known = model_labels | labels_of(expected)
    check_labels(rename, known)
    names = {label: rename.get(label, label) for label in known}
    check_labels(labels or (), set(names.values()))

    expected, found = (
        [_prepare(each, names, outermost) for each in side]
        for side in (expected, predictions.found)
    )
    model_labels = {names[label] for label in model_labels}
    hints = hint_at_labels(expected, found, model_labels, names=names, labels=labels)

    documents = []
    for gold, mentions, scores in zip(golds, expected, found, strict=True):
        comparison = compare(_select(scores, labels), _select(mentions, labels), gold.unlabelled)
        # An entity is nested even if what holds it has a label that is not scored.
        inner = _select(find_inner(mentions), labels)
        documents.append(Judged(gold.text, comparison, inner, scores))
    if not any(document.gold for document in documents):
        raise ValueError("No gold entity is left to score. Choose other --labels.")
    compared = _describe(documents, predictions, labels, outermost)
    return Evaluation(documents, compared, hints)


def _prepare(found: Found, names: Mapping[str, str], outermost: bool) -> Found:
    inner = find_inner(found) if outermost else ()
    return best_scores(
        (Mention(*mention[:2], names[mention.label]), score)
        for mention, score in found.items()
        if mention not in inner
    )


def _select(mentions: Collection[Mention], labels: Collection[str] | None) -> set[Mention]:
    return {mention for mention in mentions if labels is None or mention.label in labels}


def _describe(
    documents: Sequence[Judged],
    predictions: Predictions,
    labels: Collection[str] | None,
    outermost: bool,
) -> list[str]:
    if outermost:
        sides = f"the outermost of {predictions.source} with the outermost gold entities"
    else:
        nested = ", nested ones too" if any(document.inner for document in documents) else ""
        sides = f"{predictions.source} with every gold entity{nested}"
    sentences = [f"Compared {sides}, by exact character span and label."]
    if labels is not None:
        sentences.append(f"Only these labels count: {', '.join(sorted(labels))}.")
    golds = [document.gold for document in documents]
    ceiling = sum(map(count_disjoint, golds)) / sum(map(len, golds))
    if ceiling < 1 and not outermost and not any(map(overlap, predictions.found)):
        sentences.append(
            f"The model's spans never overlap, so its recall here cannot pass {100 * ceiling:.2f}. "
            "--outermost leaves nested entities out."
        )
    return sentences
