"""The whole network: an embedding, an encoder and a head."""

import torch
from torch import Tensor, nn

from ..blueprint import Blueprint, Layout
from .inputs import Inputs
from .mrc import MRC


class Tagger(nn.Module):
    def __init__(
        self,
        layout: Layout,
        *,
        embed: Blueprint,
        encoder: Blueprint | None,
        head: Blueprint,
        rate_factor: float,
    ) -> None:
        super().__init__()
        self.rate_factor = rate_factor
        self.embed = embed.build(layout)
        self.encoder = encoder.build(self.embed.width) if encoder else None
        self.head = head.build((self.encoder or self.embed).width, layout)

    def forward(
        self, features: Tensor, lengths: Tensor, token_vectors: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """features: (batch, length, columns). lengths: (batch,). Gives the head's scores for
        each character, and the constant that decoding needs beside them."""
        self.read_queries()
        return self.head(self.encode(features, lengths, token_vectors))

    def encode(
        self, features: Tensor, lengths: Tensor, token_vectors: Tensor | None = None
    ) -> Tensor:
        mask = make_mask(features, lengths)
        hidden = self.embed(Inputs(features, mask, token_vectors))
        return self.encoder(hidden, mask) if self.encoder else hidden

    def read_queries(self) -> None:
        """Encode the head's queries as the text is encoded, unless that is done."""
        if isinstance(self.head, MRC) and self.head.query_states is None:
            was_training = self.training
            with torch.no_grad():
                queries = self.head.query_features, self.head.query_lengths
                self.head.query_states = self.eval().encode(*queries)
            self.train(was_training)

    def forget_queries(self) -> None:
        if isinstance(self.head, MRC):
            self.head.query_states = None


def make_mask(features: Tensor, lengths: Tensor) -> Tensor:
    return torch.arange(features.shape[1], device=features.device) < lengths[:, None]
