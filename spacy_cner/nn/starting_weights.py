"""Filling a new module from pretrained vectors, an encoder or another pipeline."""

from collections.abc import Callable, Mapping

import safetensors.torch
import torch
from torch import nn

from ..arrays import Floats, Ints
from ..training.encoders import Encoder
from .embedding import CharEmbed, Table


def set_vectors(module: nn.Module, keys: str, fit: Callable[[int], tuple[Ints, Floats]]) -> None:
    """Fill the tables of these `keys`. `fit` gives ids and their vectors for a table's
    width; narrower vectors fill its first columns."""
    for table in module.modules():
        if isinstance(table, Table) and table.keys == keys:
            ids, vectors = fit(table.embedding_dim)
            table.weight.data[ids, : vectors.shape[1]] = torch.tensor(vectors).to(table.weight)


def set_encoder(module: nn.Module, encoder: Encoder, characters: Ints) -> None:
    from .pretrained import PretrainedEmbed

    for embed in module.modules():
        if isinstance(embed, PretrainedEmbed):
            embed.model.load_state_dict(encoder.model.state_dict())
            embed.token_ids.copy_(torch.from_numpy(encoder.token_ids(characters)))
            embed.edge_ids.copy_(torch.from_numpy(encoder.edge_ids))


def mute_clusters(module: nn.Module) -> None:
    """Until they have learned something, they would be noise to weights that never saw them."""
    for embed in module.modules():
        if isinstance(embed, CharEmbed) and embed.clusters is not None:
            embed.slots.data.zero_()


def copy_trained(module: nn.Module, weights: bytes, rows: Mapping[str, Ints]) -> None:
    """Take every layer but the head that the saved network has too. `rows` gives, for
    each kind of table, the saved row for each of ours."""
    saved = safetensors.torch.load(weights)
    for name, table in module.named_modules():
        if isinstance(table, Table) and table.keys and f"{name}.weight" in saved:
            trained = saved.pop(f"{name}.weight")
            if table.keys in rows:
                saved[f"{name}.weight"] = trained[rows[table.keys]]
    shared = {
        name: parameter
        for name, parameter in module.named_parameters()
        if name in saved and not name.startswith("head.")
    }
    unlike = [name for name, parameter in shared.items() if parameter.shape != saved[name].shape]
    if unlike or not shared:
        fault = f"another size of {unlike[0]}" if unlike else "no layer in common with this model"
        raise ValueError(
            f"The pipeline to start from has {fault}. "
            "Use its architecture, or set --paths.start_from null."
        )
    for name, parameter in shared.items():
        parameter.data.copy_(saved[name])
