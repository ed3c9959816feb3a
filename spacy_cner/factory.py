"""The `cner` factory and its default config."""

from collections.abc import Callable

from spacy.language import Language
from thinc.api import Model

from .component import Cner

DEFAULT_MODEL = {
    "@architectures": "spacy-cner.Tagger.v1",
    "rate_factor": 1.0,
    "embed": {
        "@architectures": "spacy-cner.CharEmbed.v1",
        "width": 128,
        "char_width": 192,
        "bigram_width": 32,
        "lexicon_width": 32,
    },
    "encoder": {
        "@architectures": "spacy-cner.GatedFusion.v1",
        "hidden_width": 32,
        "first": {
            "@architectures": "spacy-cner.AdaptedTransformer.v1",
            "width": 128,
            "depth": 1,
            "n_heads": 4,
            "hidden_width": 192,
        },
        "second": {"@architectures": "spacy-cner.BiLSTM.v1", "width": 128, "depth": 1},
    },
    "head": {"@architectures": "spacy-cner.CRF.v1", "rate_factor": 4.0},
}


@Language.factory(
    "cner",
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type", "span._.cner_score"],
    retokenizes=True,
    default_config={
        "model": DEFAULT_MODEL,
        "window_size": 128,
        "threshold": 0.0,
        "threads": 0,
        "batch_characters": 64_000,
        "scorer": {"@scorers": "spacy-cner.character_scorer.v1"},
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_cner(
    nlp: Language,
    name: str,
    model: Model,
    window_size: int,
    threshold: float,
    threads: int,
    batch_characters: int,
    scorer: Callable | None,
) -> Cner:
    return Cner(
        nlp.vocab,
        model,
        name,
        window_size=window_size,
        threshold=threshold,
        threads=threads,
        batch_characters=batch_characters,
        scorer=scorer,
    )
