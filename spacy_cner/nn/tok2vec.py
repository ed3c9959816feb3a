"""A spaCy tok2vec's vectors as the embedding."""

from torch import Tensor, nn

from ..blueprint import Blueprint, Layout
from .dropout import Dropout
from .inputs import Inputs


class Tok2VecEmbed(nn.Module):
    """Each character's own vector, which tells it from the rest of its token, plus its
    token's. The MRC head's queries have no tokens, and are read by their characters."""

    def __init__(self, layout: Layout, *, characters: Blueprint) -> None:
        super().__init__()
        self.characters = characters.build(layout)
        self.width = self.characters.width
        self.dropout = Dropout()
        self.project = nn.Linear(layout.token_width, self.width)

    def forward(self, inputs: Inputs) -> Tensor:
        hidden = self.characters(inputs)
        if inputs.token_vectors is None:
            return hidden
        return hidden + self.project(self.dropout(inputs.token_vectors))
