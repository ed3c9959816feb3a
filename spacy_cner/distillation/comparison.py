"""A student beside its teacher."""

from collections.abc import Mapping, Sequence
from time import perf_counter

from spacy.language import Language

from ..annotation import LabelledText, find_labels
from ..evaluation.evaluate import judge
from ..evaluation.predictions import predict


def tabulate_models(models: Mapping[str, Language], dev: Sequence[LabelledText]) -> str:
    """A table of F1 and speed. The time is `nlp.pipe`'s, with every entity read out."""
    texts, want_nested = [each.text for each in dev], any(each.nested for each in dev)
    characters = sum(map(len, texts))
    lines = [f"On {characters:,} characters of dev data:", f"{'F1':>16}{'Characters a second':>22}"]
    for name, nlp in models.items():
        nlp(texts[0][:100])  # which finishes loading
        started = perf_counter()
        found = predict(nlp, texts, spans=None, want_nested=want_nested)
        speed = characters / (perf_counter() - started)
        f = judge(found, dev, labels=find_labels(dev)).scores["overall"]["f"]
        lines.append(f"{name:<8}{100 * f:>8.2f}{speed:>22,.0f}")
    return "\n".join(lines)
