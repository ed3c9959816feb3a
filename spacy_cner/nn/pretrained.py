"""A pretrained BERT-style encoder as the embedding."""

from typing import Self

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from ..blueprint import Layout
from ..text.features import CHARACTER
from .inputs import Inputs


class PretrainedEmbed(nn.Module):
    """Reads one token for each character, between the encoder's first and last tokens."""

    token_ids: Tensor  # by character id
    edge_ids: Tensor  # [CLS] and [SEP]

    def __init__(
        self,
        layout: Layout,
        *,
        rate_factor: float,
        frozen_share: float,
        inner_dropout: bool,
        mixed_precision: bool,
    ) -> None:
        super().__init__()
        assert layout.pretrained is not None
        self.model = AutoModel.from_config(
            AutoConfig.for_model(**layout.pretrained), dtype=torch.float32
        )
        self.width = self.model.config.hidden_size
        self.rate_factor = rate_factor
        self.inner_dropout, self.mixed_precision = inner_dropout, mixed_precision
        self.register_buffer("token_ids", torch.zeros(layout.n_characters + 1, dtype=torch.long))
        self.register_buffer("edge_ids", torch.zeros(2, dtype=torch.long))
        if not 0 <= frozen_share <= 1:
            raise ValueError(f"frozen_share is a share, from 0 to 1, not {frozen_share}.")
        if frozen_share:
            self._freeze(frozen_share)

    def _freeze(self, share: float) -> None:
        """Frozen layers at the bottom need no backward pass, which is two thirds of their cost."""
        self.model.embeddings.requires_grad_(False)
        depth = self.model.config.num_hidden_layers
        for layers in self.model.modules():
            if isinstance(layers, nn.ModuleList) and len(layers) == depth:
                layers[: int(share * depth)].requires_grad_(False)
                break

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.model.train(mode and self.inner_dropout)
        return self

    def forward(self, inputs: Inputs) -> Tensor:
        longest = getattr(self.model.config, "max_position_embeddings", 512) - 4
        if not torch.compiler.is_exporting() and inputs.mask.shape[1] > longest:
            raise ValueError(
                f"The encoder reads {longest} characters at most, not {inputs.mask.shape[1]}. "
                "Lower window_size, or remove the training data's entities of such a length."
            )
        ids = nn.functional.pad(self.token_ids[inputs.features[..., CHARACTER].long()], (1, 1))
        places = torch.arange(ids.shape[1], device=ids.device)
        last = inputs.mask.sum(1, keepdim=True) + 1
        ids = torch.where(places >= last, self.edge_ids[1], ids)
        ids = torch.where(places == 0, self.edge_ids[0], ids)
        with torch.autocast("cuda", torch.bfloat16, enabled=self._uses_half_precision(ids)):
            states = self.model(input_ids=ids, attention_mask=(places <= last).long())[0]
        return states[:, 1:-1].float()

    def _uses_half_precision(self, ids: Tensor) -> bool:
        """Only in training, so that a GPU predicts what a CPU does."""
        wanted = self.mixed_precision and self.training and ids.is_cuda
        return wanted and torch.cuda.is_bf16_supported(including_emulation=False)
