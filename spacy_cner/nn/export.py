"""Writing the torch module as an ONNX graph."""

import copy
import logging
import warnings
from typing import Any

import onnx_ir.passes.common
import torch
from torch import Tensor, nn

from .indrnn import IndRNN
from .quantization import even_out, quantize
from .tagger import Tagger


def to_onnx(module: Tagger, n_characters: int, n_columns: int, *, int8: bool) -> bytes:
    module = copy.deepcopy(module).cpu().eval()
    module.read_queries()  # they become constants
    if int8:
        even_out(module, n_characters, n_columns)
    for name, layer in list(module.named_modules()):
        if isinstance(layer, nn.LSTM | IndRNN):
            module.set_submodule(name, OnnxRecurrence(layer))
    example = (torch.zeros(3, 7, n_columns, dtype=torch.int32), torch.tensor([7, 5, 2]))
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
    return quantize(program.model_proto) if int8 else program.model_proto.SerializeToString()


class OnnxRecurrence(nn.Module):
    """Stands for a one-layer, one-way, time-first recurrent cell as ONNX's own operator.
    Traced by torch, it would keep the example's length."""

    def __init__(self, cell: nn.LSTM | IndRNN) -> None:
        super().__init__()
        self.attributes: dict[str, Any] = {}
        if isinstance(cell, nn.LSTM):
            assert cell.num_layers == 1 and not cell.bidirectional and not cell.batch_first
            self.operator = "LSTM"
            weights, recurrent_weights, *biases = map(_in_onnx_gate_order, cell.parameters())
        else:
            self.operator, self.attributes["activations"] = "RNN", ["Relu"]
            weights, recurrent_weights = cell.linear.weight, cell.u.clamp(-1, 1).diag()
            biases = [cell.linear.bias, torch.zeros_like(cell.u)]
        self.width = self.attributes["hidden_size"] = recurrent_weights.shape[1]
        self.weights = nn.Parameter(weights[None])
        self.recurrent_weights = nn.Parameter(recurrent_weights[None])
        self.biases = nn.Parameter(torch.cat(biases)[None])

    def forward(self, inputs: Tensor) -> tuple[Tensor, None]:
        length, batch_size, _ = inputs.shape
        states = torch.onnx.ops.symbolic(
            self.operator,
            (inputs, self.weights, self.recurrent_weights, self.biases),
            self.attributes,
            dtype=inputs.dtype,
            shape=(length, 1, batch_size, self.width),
        )
        return states.squeeze(1), None


def _in_onnx_gate_order(parameter: Tensor) -> Tensor:
    input_gate, forget_gate, cell, output_gate = parameter.detach().chunk(4)
    return torch.cat([input_gate, output_gate, forget_gate, cell])
