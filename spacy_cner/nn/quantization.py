"""int8 matrix products. Their inputs are rounded by the range of a whole call, and a pretrained
encoder has a few columns and tokens whose values dwarf the rest, so those are evened out first."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from ..network import INT8_KEY
from ..text.features import CHARACTER
from .tagger import Tagger

SAMPLE_LENGTH = 64
TINY = 1e-3


def even_out(module: Tagger, n_characters: int, n_columns: int) -> None:
    """Change a pretrained encoder's linear layers into equal ones that round well. The same
    columns are large on any text, so random characters serve to find them."""
    layers = {
        layer: name
        for name, layer in module.named_modules()
        if isinstance(layer, nn.Linear) and ".model." in name
    }
    if not layers:
        return
    sizes: dict[nn.Module, Tensor] = {}

    def note_sizes(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        sizes[layer] = inputs[0].abs().flatten(0, -2).amax(0)

    for layer in layers:
        layer.register_forward_pre_hook(note_sizes)
    features = torch.zeros(1, SAMPLE_LENGTH, n_columns, dtype=torch.int32)
    features[..., CHARACTER].random_(n_characters + 1, generator=torch.Generator().manual_seed(0))
    with torch.no_grad():
        module.encode(features, torch.tensor([SAMPLE_LENGTH]))
    for layer, name in layers.items():
        if layer.in_features > layer.out_features:
            module.set_submodule(name, EvenRows(layer))
        elif layer in sizes:
            module.set_submodule(name, EvenColumns(layer, sizes[layer]))


class EvenColumns(nn.Module):
    """Moves half of each column's size into the weights (SmoothQuant, Xiao et al., 2023)."""

    factors: Tensor

    def __init__(self, layer: nn.Linear, sizes: Tensor) -> None:
        super().__init__()
        self.register_buffer("factors", sizes.clamp(min=TINY).rsqrt())
        self.weight, self.bias = nn.Parameter(layer.weight / self.factors), layer.bias

    def forward(self, hidden: Tensor) -> Tensor:
        return linear(hidden * self.factors, self.weight, self.bias)


class EvenRows(nn.Module):
    """For a feed-forward layer's output, whose large values depend on the token."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias

    def forward(self, hidden: Tensor) -> Tensor:
        sizes = hidden.abs().amax(-1, keepdim=True) + TINY
        product = linear(hidden / sizes, self.weight) * sizes
        return product if self.bias is None else product + self.bias


def quantize(model: onnx.ModelProto) -> bytes:
    """With int8 matrix products. Without `per_channel` and `reduce_range`, AVX2 overflows."""
    from onnxruntime.quantization import quantize_dynamic

    del model.graph.value_info[:]  # the quantiser infers shapes again, and rejects these
    model.metadata_props.add(key=INT8_KEY, value="dynamic")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "int8.onnx"
        logging.disable(logging.WARNING)  # it advises on every tensor, through the root logger
        try:
            quantize_dynamic(model, path, ["MatMul"], per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        return path.read_bytes()
