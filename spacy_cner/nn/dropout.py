"""Dropout that is cheap on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Draws a random byte for each element. torch draws a whole number for each, which
    on a CPU costs as much as a small layer. The rate is rounded to 256ths."""

    def forward(self, input: Tensor) -> Tensor:
        dropped = min(round(self.p * 256), 255)
        if not self.training or not dropped:
            return input
        words = torch.empty(input.numel() // 8 + 1, dtype=torch.int64, device=input.device)
        noise = words.random_(-(2**63), None).view(torch.uint8)[: input.numel()]
        kept = (noise.view(input.shape) >= dropped).view(torch.uint8).to(input.dtype)
        return input * kept.mul_(256 / (256 - dropped))
