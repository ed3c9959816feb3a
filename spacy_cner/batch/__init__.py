"""Annotating collections of documents: inputs, the model, outputs, and running on Ray."""

import os

# ONNX Runtime otherwise reports to its makers from every process that runs a model.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
