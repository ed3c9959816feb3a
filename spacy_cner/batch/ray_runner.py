"""`annotate --ray`: one task reads the inputs, the actors annotate, and the driver writes."""

import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from ..text.batching import batch_by_size
from .items import Item

if TYPE_CHECKING:
    import pyarrow as pa

    from .annotate import Settings
    from .run import Engine, Results

LOCAL = "local"
# About a second of one core's work. It is the unit that Ray schedules, retries and hands back.
BLOCK_BYTES = 300_000
ITEM_OVERHEAD = 32


def make_engine(address: str, settings: "Settings") -> "Engine":
    if find_spec("ray") is None:
        raise ImportError(
            "--ray needs the 'ray' extra. In a clone of spacy-cner, run: pip install \".[ray]\""
        )
    if address.startswith("ray://"):
        raise ValueError("Ray Data does not run through ray://. On a node, use --ray auto.")
    return partial(_run, address, settings)


@contextmanager
def loopback_only() -> Iterator[None]:
    """A Ray that is started in here listens on loopback alone, and contacts no other host."""
    # Despite its name, the second switch works on every system.
    switches = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        patch.dict(os.environ, switches),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),  # if Ray was imported
        # Even with the dashboard and usage statistics off, this server asks the clouds'
        # metadata addresses where it is, and Ray has no setting for that.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@contextmanager
def _connected(address: str) -> Iterator[None]:
    import ray

    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    # Ray prints its news where the records may be going.
    with redirect_stdout(sys.stderr), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="ray")
        try:
            if address == LOCAL:
                with loopback_only():
                    ray.init(LOCAL, include_dashboard=False, **quiet)
            else:
                ray.init(address, **quiet)
            yield
        except ray.exceptions.RayError as error:
            raise OSError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from None
        finally:
            ray.shutdown()


def _run(address: str, settings: "Settings", read: Callable[[], Iterator[Item]]) -> "Results":
    with _connected(address):
        plan = _plan(settings, read)
        for batch in plan.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
            columns = (batch[name].to_pylist() for name in Item._fields)
            yield from zip(map(Item, *columns), batch["ents"].to_pylist(), strict=True)


def _plan(settings: "Settings", read: Callable[[], Iterator[Item]]) -> Any:
    import ray
    from ray.data import DataContext, Datasource, ReadTask
    from ray.data.block import BlockMetadata

    from .ray_data import annotate_dataset

    class Items(Datasource):
        def estimate_inmemory_data_size(self) -> None:
            return None

        def get_read_tasks(self, *args: Any, **kwargs: Any) -> list[ReadTask]:
            blocks = partial(_read_blocks, read, BLOCK_BYTES)
            return [ReadTask(blocks, BlockMetadata(None, None, None, None))]

    resource = "GPU" if settings.gpu else "CPU"
    actors = int(ray.cluster_resources().get(resource, 0))
    if settings.gpu and not actors:
        raise ValueError("The Ray cluster has no GPU. Leave out --gpu.")
    context = DataContext.get_current()
    context.execution_options.preserve_order = True
    context.target_max_block_size = BLOCK_BYTES
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    items = ray.data.read_datasource(
        Items(),
        override_num_blocks=1,
        num_cpus=0,  # every core has an actor
        # Only this node need have the inputs.
        label_selector={"ray.io/node-id": ray.get_runtime_context().get_node_id()},
    )
    return annotate_dataset(
        items,
        settings.model,
        text_column="text",
        labels=settings.labels,
        threshold=settings.threshold,
        names=settings.names,
        actors=actors or None,
        num_gpus=int(settings.gpu),
        batch_size=None,
    )


def _read_blocks(read: Callable[[], Iterator[Item]], size: int) -> Iterator["pa.Table"]:
    import pyarrow as pa

    for items in batch_by_size(read(), size, _weigh):
        yield pa.table(list(map(list, zip(*items, strict=True))), names=Item._fields)


def _weigh(item: Item) -> int:
    """A little under its size in a block, so that Ray neither joins nor splits our blocks."""
    return len(item.content) + len(item.text) + ITEM_OVERHEAD
