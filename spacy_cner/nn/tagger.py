"""The whole network: an embedding, an encoder and a head."""

import torch
from torch import Tensor, nn

from ..blueprint import Blueprint, Sizes


class Tagger(nn.Module):
    def __init__(
        self, sizes: Sizes, *, embed: Blueprint, encoder: Blueprint, head: Blueprint
    ) -> None:
        super().__init__()
        self.embed = embed.build(sizes.n_characters, sizes.n_bigrams)
        self.encoder = encoder.build(self.embed.width)
        self.head = head.build(self.encoder.width, sizes.n_labels)

    def forward(self, features: Tensor, lengths: Tensor) -> tuple[Tensor, ...]:
        """features: (batch, length, N_FEATURES). lengths: (batch,). Gives the head's scores."""
        return self.head(self.encoder(self.embed(features), _mask(features, lengths)))

    def loss(self, features: Tensor, lengths: Tensor, targets: Tensor) -> Tensor:
        return self.head.loss(self(features, lengths), targets, _mask(features, lengths))


def _mask(features: Tensor, lengths: Tensor) -> Tensor:
    return torch.arange(features.shape[1], device=features.device) < lengths[:, None]
