"""A CRF head that normalises over valid BMES sequences only."""

import torch
import torchcrf
from torch import Tensor, nn
from torch.func import functional_call

from ..blueprint import Layout
from ..decoding.tags import OUTSIDE, allowed_transitions, count_tags
from .dropout import Dropout

# The penalty on an illegal transition weighs nothing in float32. Much lower, and `exp` would
# underflow, which takes ten times as long.
ILLEGAL = -50.0
EXCLUDED = -1e4
FIRST_BIAS = -4.0


class CRF(nn.Module):
    """A sequence starts and ends as if next to an O, so one matrix holds all transitions."""

    allowed: Tensor

    def __init__(self, input_width: int, layout: Layout, *, rate_factor: float) -> None:
        super().__init__()
        n_tags = count_tags(layout.n_labels)
        self.own_rate_factor = rate_factor  # the transitions start far from where they end
        self.dropout = Dropout()
        self.emit = nn.Linear(input_width, n_tags)
        # Labels start out unlikely, so one that is added to a trained head disturbs nothing.
        nn.init.zeros_(self.emit.weight)
        self.emit.bias.data[OUTSIDE + 1 :] = FIRST_BIAS
        self.transitions = nn.Parameter(torch.zeros(n_tags, n_tags))
        allowed = torch.from_numpy(allowed_transitions(n_tags))
        self.register_buffer("allowed", allowed, persistent=False)

    def forward(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """Emissions (batch, length, tags), and transitions (from, to), -inf where illegal."""
        transitions = self.transitions.masked_fill(~self.allowed, -torch.inf)
        return self.emit(self.dropout(hidden)), transitions

    def loss(
        self, scores: tuple[Tensor, Tensor], mask: Tensor, tags: Tensor, labelled: Tensor
    ) -> Tensor:
        """The batch's summed negative log-likelihood. An unlabelled row may take any tag."""
        emissions, transitions = scores[0], scores[1].clamp(min=ILLEGAL)
        chain = torchcrf.CRF(len(transitions), batch_first=True)
        parameters = {
            "transitions": transitions,
            "start_transitions": transitions[OUTSIDE],
            "end_transitions": transitions[:, OUTSIDE],
        }
        unlabelled = ~labelled
        path = tags.masked_fill(unlabelled, OUTSIDE)
        loss = -functional_call(chain, parameters, (emissions, path, mask))
        if unlabelled.any():
            # The path's own score cancels, leaving log Z(all) - log Z(agreeing with the labels).
            agrees = nn.functional.one_hot(path, len(transitions)).bool() | unlabelled[..., None]
            agreeing = emissions.masked_fill(~agrees, EXCLUDED)
            loss = loss + functional_call(chain, parameters, (agreeing, path, mask))
        return loss
