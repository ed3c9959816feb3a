"""Loading a Hugging Face encoder, and giving each character one of its tokens."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Ints
from ..install import require_extra
from ..text.folding import is_han, to_text

# Folding makes punctuation narrow, but Chinese encoders have read the wide forms, and
# bert-base-chinese has no curly quotation marks, dash or ellipsis. The first it has is used.
SPELLINGS = {
    **dict(zip(",!?;:()", "，！？；：（）", strict=True)),
    **{"“": "“「", "”": "”」", "‘": "‘『", "’": "’』", "—": "—─", "…": "…⋯"},
}


@dataclass
class Encoder:
    model: Any
    tokenizer: Any

    @property
    def config(self) -> dict[str, Any]:
        return {k: v for k, v in self.model.config.to_diff_dict().items() if not k.startswith("_")}

    @property
    def characters(self) -> str:
        return "".join(sorted(token for token in self.tokenizer.get_vocab() if len(token) == 1))

    @property
    def edge_ids(self) -> Ints:
        return np.array([self.tokenizer.cls_token_id, self.tokenizer.sep_token_id])

    def token_ids(self, codes: Ints) -> Ints:
        """The token for "unknown", and then for each folded character."""
        known, unknown = self.tokenizer.get_vocab(), self.tokenizer.unk_token_id
        spellings = [SPELLINGS.get(character, "") + character for character in to_text(codes)]
        ids = [next((known[form] for form in each if form in known), unknown) for each in spellings]
        return np.array([unknown, *ids])


def load_encoder(name: str | None) -> Encoder:
    """`name` is a Hugging Face name or a folder. Pickled weights are never read."""
    require_extra("transformers", "A pretrained encoder")
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    if not name:
        raise ValueError("This model needs a pretrained encoder. Give one as --paths.encoder.")
    # It would report, at length, the pretraining heads that we leave out.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        model = AutoModel.from_pretrained(name, use_safetensors=True, trust_remote_code=False)
        encoder = Encoder(model, AutoTokenizer.from_pretrained(name, trust_remote_code=False))
    except (OSError, ValueError) as error:
        raise ValueError(
            f"No encoder at '{name}'. Give a Hugging Face name or a folder, with a tokenizer and "
            f"weights in safetensors format. ({str(error).splitlines()[0]})"
        ) from None
    if None in encoder.edge_ids or not any(map(is_han, encoder.characters)):
        raise ValueError(
            f"'{name}' is not a BERT-style encoder with a token for each Chinese character. "
            "Try google-bert/bert-base-chinese."
        )
    return encoder
