"""Writing the torch module as an ONNX graph."""

import copy
import logging
import warnings

import onnx_ir.passes.common
import torch

from ..text.features import N_FEATURES
from .tagger import Tagger


def to_onnx(module: Tagger) -> bytes:
    module = copy.deepcopy(module).cpu().eval()
    example = (torch.zeros(3, 7, N_FEATURES, dtype=torch.int32), torch.tensor([7, 5, 2]))
    batch, length = torch.export.Dim("batch"), torch.export.Dim("length")
    # The exporter warns about its own internals and about packages that we do not use.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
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
