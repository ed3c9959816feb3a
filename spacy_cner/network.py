"""The network as thinc sees it: one shim over a torch module or its exported graph."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

import srsly
from thinc.api import Model, Optimizer, Shim, get_current_ops

from .arrays import Floats
from .blueprint import Blueprint, Layout
from .install import require_extra

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

    from .nn.runner import TorchRunner


# ONNX Runtime otherwise reports to its makers from every process. It reads this when imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

INT8_KEY = "spacy-cner.int8"  # in a quantised graph's metadata


def wrap_network(blueprint: Blueprint) -> Model:
    """A model of `inputs -> scores` and, in training, `(inputs, targets) -> loss`. A tok2vec
    is its sublayer, where spaCy looks for listeners; the component calls it."""
    layers = [part.tok2vec for part in blueprint.walk() if part.tok2vec is not None]
    if len(layers) > 1:
        raise ValueError("A cner model takes one Tok2VecEmbed. Join the tok2vec layers in it.")
    shim = Network(blueprint)
    return Model("cner", _forward, layers=layers, shims=[shim], attrs={"dropout_rate": 0.0})


def _forward(model: Model, inputs: tuple, is_train: bool) -> tuple[Any, Callable]:
    network = model.shims[0]
    network.cfg["dropout"] = model.attrs["dropout_rate"]
    return network(inputs, is_train)


class Network(Shim):
    """Predicts with the ONNX graph while there is one. Whatever changes the weights drops it."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(None)
        self.blueprint = blueprint
        self._owner_pid = os.getpid()
        self._wants_gpu = get_current_ops().device_type == "gpu" and bool(find_spec("torch"))
        self.reset(Layout(0, 0, 0))

    def reset(
        self, layout: Layout, weights: bytes | None = None, graph: bytes | None = None
    ) -> None:
        """Without `weights`, the network starts at random."""
        self.layout = layout
        self.graph = graph
        self._saved_weights = weights
        self._runner: TorchRunner | None = None
        self._session: tuple[int, InferenceSession] | None = None

    @property
    def runner(self) -> "TorchRunner":
        if self._runner is None:
            require_extra("train", "Training, exporting or running an unexported pipeline")
            if self.layout.pretrained:
                require_extra("transformers", "A pretrained encoder")
            from .nn.runner import TorchRunner

            runner = TorchRunner(self.blueprint, self.layout, owner_pid=self._owner_pid)
            if self._saved_weights is not None:
                runner.load_weights(self._saved_weights)
            self._runner, self._saved_weights = runner, None
        return self._runner

    @property
    def weights(self) -> bytes:
        """In safetensors format."""
        return self._saved_weights or self.runner.weights()

    @property
    def uses_graph(self) -> bool:
        return self.graph is not None and not self._wants_gpu

    @property
    def needs_lone_windows(self) -> bool:
        """An int8 graph rounds by the range of a whole call, so batch-mates would matter."""
        return (
            self.uses_graph and INT8_KEY in self._open_session().get_modelmeta().custom_metadata_map
        )

    def predictor(self) -> Callable[..., list[Floats]]:
        """A function of features and lengths. The graph's uses one core, and several
        threads may call it at once."""
        if not self.uses_graph:
            return self.runner.predict
        session = self._open_session()
        return lambda features, lengths: session.run(
            None, {"features": features, "lengths": lengths}
        )

    def __call__(self, inputs: tuple, is_train: bool) -> tuple[Any, Callable]:
        if is_train:
            return self.runner.loss(*inputs, dropout=self.cfg["dropout"])
        return self.predictor()(*inputs), lambda gradient: None

    def finish_update(self, optimizer: Optimizer) -> None:
        self.runner.step(optimizer)
        self.graph = self._session = None

    def resize(self, layout: Layout) -> None:
        """For more labels."""
        weights = self.weights
        self.reset(layout)
        self.runner.grow_from(weights)

    def export(self, n_columns: int, *, int8: bool = False) -> None:
        module = self.runner.module
        from .nn.export import to_onnx

        self.graph = to_onnx(module, self.layout.n_characters, n_columns, int8=int8)
        self._session = None

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps([self.layout, self.weights, self.graph])

    def from_bytes(self, data: bytes) -> Self:
        layout, weights, graph = srsly.msgpack_loads(data)
        self.reset(Layout(*layout), weights, graph)
        return self

    def __getstate__(self) -> dict[str, Any]:
        weights = self._runner.weights() if self._runner else self._saved_weights
        return self.__dict__ | {"_saved_weights": weights, "_runner": None, "_session": None}

    def _open_session(self) -> "InferenceSession":
        """One for each process: a forked copy could hold a lock that nobody will release."""
        if self._session is None or self._session[0] != os.getpid():
            import onnxruntime

            onnxruntime.disable_telemetry_events()  # Windows ignores the variable
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            # Its plans are kept for each shape, and our shapes seldom repeat.
            options.enable_mem_pattern = False
            session = onnxruntime.InferenceSession(
                self.graph,
                options,
                ["CPUExecutionProvider"],
                # The fused kernel takes five times as long as the two that it replaces.
                disabled_optimizers=["SkipLayerNormFusion"],
            )
            self._session = os.getpid(), session
        return self._session[1]
