"""The registered architectures. Any embedding, encoder and head combine in a `Tagger`.

The parts are blueprints of one torch module, built only when it is needed, so an exported
pipeline resolves the same config without torch.
"""

from spacy.util import registry
from thinc.api import Model

from .blueprint import Blueprint
from .network import wrap_network


@registry.architectures("spacy-cner.Tagger.v1")
def tagger(embed: Blueprint, encoder: Blueprint, head: Blueprint) -> Model:
    return wrap_network(_blueprint("tagger:Tagger", embed=embed, encoder=encoder, head=head))


@registry.architectures("spacy-cner.CharEmbed.v1")
def char_embed(width: int, char_width: int, bigram_width: int, lexicon_width: int) -> Blueprint:
    return _blueprint(
        "embedding:CharEmbed",
        width=width,
        char_width=char_width,
        bigram_width=bigram_width,
        lexicon_width=lexicon_width,
    )


@registry.architectures("spacy-cner.AdaptedTransformer.v1")
def adapted_transformer(width: int, depth: int, n_heads: int, hidden_width: int) -> Blueprint:
    return _blueprint(
        "transformer:AdaptedTransformer",
        width=width,
        depth=depth,
        n_heads=n_heads,
        hidden_width=hidden_width,
    )


@registry.architectures("spacy-cner.BiLSTM.v1")
def bilstm(width: int, depth: int) -> Blueprint:
    return _blueprint("bilstm:BiLSTM", width=width, depth=depth)


@registry.architectures("spacy-cner.GatedFusion.v1")
def gated_fusion(first: Blueprint, second: Blueprint, hidden_width: int) -> Blueprint:
    return _blueprint("fusion:GatedFusion", first=first, second=second, hidden_width=hidden_width)


@registry.architectures("spacy-cner.CRF.v1")
def crf() -> Blueprint:
    return _blueprint("crf:CRF")


def _blueprint(path: str, **settings: object) -> Blueprint:
    return Blueprint(f"spacy_cner.nn.{path}", settings)
