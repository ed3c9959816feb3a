"""Writing a result without harming a file that is there."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path], *, force: bool) -> None:
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise ValueError("Two outputs are the same file. Give each its own name.")
    for output in outputs:
        if output.is_dir():
            raise IsADirectoryError(f"{output} is a folder. Give the name of a file to write.")
    refuse_inputs(outputs, inputs)
    if not force:
        refuse_existing(outputs)


def refuse_inputs(outputs: Iterable[Path], inputs: Sequence[Path]) -> None:
    for output in filter(Path.is_file, outputs):
        if any(path.exists() and output.samefile(path) for path in inputs):
            raise ValueError(f"{output} is also an input. Choose another output.")


def refuse_existing(outputs: Iterable[Path]) -> None:
    """A pipe or a device is written to, and so loses nothing."""
    for output in outputs:
        if output.is_file() or output.is_dir():
            raise FileExistsError(f"{output} exists. Choose another output, or add --force.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which becomes `path` only once it is whole."""
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        partial = Path(folder) / path.name
        yield partial
        partial.replace(path)


def save(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)
