"""The registered architectures. Any embedding, encoder and head combine in a `Tagger`.

The parts are blueprints of one torch module, built only when it is needed, so an exported
pipeline resolves the same config without torch. docs/model.md describes the settings.
"""

from spacy.util import registry
from thinc.api import Model

from .blueprint import Blueprint
from .network import wrap_network


@registry.architectures("spacy-cner.Tagger.v1")
def tagger(
    embed: Blueprint, encoder: Blueprint | None, head: Blueprint, rate_factor: float = 1.0
) -> Model:
    return wrap_network(_blueprint("tagger:Tagger", **locals()))


# Embeddings


@registry.architectures("spacy-cner.CharEmbed.v1")
def char_embed(width: int, char_width: int, bigram_width: int, lexicon_width: int) -> Blueprint:
    return _blueprint("embedding:CharEmbed", **locals())


@registry.architectures("spacy-cner.PretrainedEmbed.v1")
def pretrained_embed(
    rate_factor: float, frozen_share: float, inner_dropout: bool, mixed_precision: bool
) -> Blueprint:
    return _blueprint("pretrained:PretrainedEmbed", **locals())


@registry.architectures("spacy-cner.Tok2VecEmbed.v1")
def tok2vec_embed(tok2vec: Model, characters: Blueprint) -> Blueprint:
    return Blueprint("spacy_cner.nn.tok2vec:Tok2VecEmbed", {"characters": characters}, tok2vec)


@registry.architectures("spacy-cner.WordBranch.v1")
def word_branch(width: int, word_width: int) -> Blueprint:
    return _blueprint("wcgan:WordBranch", **locals())


@registry.architectures("spacy-cner.CharBranch.v1")
def char_branch(characters: Blueprint, width: int, depth: int, n_views: int) -> Blueprint:
    return _blueprint("wcgan:CharBranch", **locals())


@registry.architectures("spacy-cner.FusedBranches.v1")
def fused_branches(first: Blueprint, second: Blueprint, width: int) -> Blueprint:
    return _blueprint("wcgan:FusedBranches", **locals())


# Encoders


@registry.architectures("spacy-cner.AdaptedTransformer.v1")
def adapted_transformer(width: int, depth: int, n_heads: int, hidden_width: int) -> Blueprint:
    return _blueprint("transformer:AdaptedTransformer", **locals())


@registry.architectures("spacy-cner.PlainTransformer.v1")
def plain_transformer(width: int, depth: int, n_heads: int, hidden_width: int) -> Blueprint:
    return _blueprint("plain_transformer:PlainTransformer", **locals())


@registry.architectures("spacy-cner.BiLSTM.v1")
def bilstm(width: int, depth: int) -> Blueprint:
    return _blueprint("bilstm:BiLSTM", **locals())


@registry.architectures("spacy-cner.IDCNN.v1")
def idcnn(width: int, dilations: list[int], repeats: int) -> Blueprint:
    return _blueprint("convolution:IDCNN", **locals())


@registry.architectures("spacy-cner.GatedFusion.v1")
def gated_fusion(first: Blueprint, second: Blueprint, hidden_width: int) -> Blueprint:
    return _blueprint("fusion:GatedFusion", **locals())


@registry.architectures("spacy-cner.Concatenation.v1")
def concatenation(first: Blueprint, second: Blueprint) -> Blueprint:
    return _blueprint("fusion:Concatenation", **locals())


# Heads


@registry.architectures("spacy-cner.CRF.v1")
def crf(rate_factor: float = 4.0) -> Blueprint:
    return _blueprint("crf:CRF", **locals())


@registry.architectures("spacy-cner.MRC.v1")
def mrc(width: int, pair_width: int) -> Blueprint:
    return _blueprint("mrc:MRC", **locals())


def _blueprint(path: str, **settings: object) -> Blueprint:
    return Blueprint(f"spacy_cner.nn.{path}", settings)
