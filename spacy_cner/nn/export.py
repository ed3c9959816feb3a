"""Writing the torch module as an ONNX graph."""

import copy
import logging
import warnings

import onnx_ir.passes.common
import torch
from torch import Tensor, nn

from ..text.features import N_FEATURES
from .tagger import Tagger


def to_onnx(module: Tagger) -> bytes:
    module = copy.deepcopy(module).cpu().eval()
    for name, layer in list(module.named_modules()):
        if isinstance(layer, nn.LSTM):
            module.set_submodule(name, OnnxLSTM(layer))
    example = (torch.zeros(3, 7, N_FEATURES, dtype=torch.int32), torch.tensor([7, 5, 2]))
    batch, length = torch.export.Dim("batch"), torch.export.Dim("length")
    # The exporter warns about its own internals and about packages that we do not use.
    for logger in ("torch.onnx", "onnx_ir"):
        logging.getLogger(logger).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module,
            example,
            input_names=["features", "lengths"],
            dynamic_shapes=({0: batch, 1: length}, {0: batch}),
            verbose=False,
        )
    assert program is not None
    # The metadata holds stack traces, and so the paths of the machine that exported.
    onnx_ir.passes.common.ClearMetadataAndDocStringPass()(program.model)
    return program.model_proto.SerializeToString()


class OnnxLSTM(nn.Module):
    """Stands for a one-layer, one-way, time-first `nn.LSTM` as ONNX's own operator.
    Traced by torch, an LSTM keeps the example's length."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        assert lstm.num_layers == 1 and not lstm.bidirectional and not lstm.batch_first
        self.width = lstm.hidden_size
        weights, recurrent_weights, *biases = map(_in_onnx_gate_order, lstm.parameters())
        self.weights = nn.Parameter(weights)
        self.recurrent_weights = nn.Parameter(recurrent_weights)
        self.biases = nn.Parameter(torch.cat(biases, 1))

    def forward(self, inputs: Tensor) -> tuple[Tensor, None]:
        length, batch_size, _ = inputs.shape
        states = torch.onnx.ops.symbolic(
            "LSTM",
            (inputs, self.weights, self.recurrent_weights, self.biases),
            {"hidden_size": self.width},
            dtype=inputs.dtype,
            shape=(length, 1, batch_size, self.width),
        )
        return states.squeeze(1), None


def _in_onnx_gate_order(parameter: Tensor) -> Tensor:
    input_gate, forget_gate, cell, output_gate = parameter.detach().chunk(4)
    return torch.cat([input_gate, output_gate, forget_gate, cell])[None]
