"""A CRF head that normalises over valid BMES sequences only."""

import torch
import torchcrf
from torch import Tensor, nn
from torch.func import functional_call

from ..decoding.tags import OUTSIDE, allowed_transitions, count_tags
from ..training.targets import UNLABELLED
from .dropout import Dropout

# Low enough to weigh nothing in float32, but finite, so that gradients stay defined.
ILLEGAL = -1e4
FIRST_BIAS = -4.0


class CRF(nn.Module):
    """A sequence starts and ends as if next to an O, so one matrix holds all transitions."""

    allowed: Tensor
    rate_factor = 4.0  # of the transitions, which are few and far from where they start

    def __init__(self, input_width: int, n_labels: int) -> None:
        super().__init__()
        n_tags = count_tags(n_labels)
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

    def loss(self, scores: tuple[Tensor, Tensor], tags: Tensor, mask: Tensor) -> Tensor:
        """The batch's summed negative log-likelihood. An UNLABELLED row may take any tag."""
        emissions, transitions = scores[0], scores[1].clamp(min=ILLEGAL)
        chain = torchcrf.CRF(len(transitions), batch_first=True)
        parameters = {
            "transitions": transitions,
            "start_transitions": transitions[OUTSIDE],
            "end_transitions": transitions[:, OUTSIDE],
        }
        unlabelled = tags == UNLABELLED
        path = tags.masked_fill(unlabelled, OUTSIDE)
        loss = -functional_call(chain, parameters, (emissions, path, mask))
        if unlabelled.any():
            # The path's own score cancels, leaving log Z(all) - log Z(agreeing with the labels).
            agrees = nn.functional.one_hot(path, len(transitions)).bool() | unlabelled[..., None]
            agreeing = emissions.masked_fill(~agrees, ILLEGAL)
            loss = loss + functional_call(chain, parameters, (agreeing, path, mask))
        return loss
