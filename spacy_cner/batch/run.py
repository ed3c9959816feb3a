"""A whole run: inputs to items, items through the model, records to the output."""

import gc
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO

from ..files import check_encoding
from .annotate import Annotator, Settings
from .fields import Record, to_json
from .guards import check_output, choose_state, describe_job
from .inputs import Input
from .items import DOCUMENT, REJECT, Item, read_items
from .journal import ANNOTATING, Journal, Totals
from .progress import Progress
from .readers import ReadOptions

Results = Generator[tuple[Item, list[Record]], None, None]
# From a function that reads the items to each item with its entities, in order.
Engine = Callable[[Callable[[], Iterator[Item]]], Results]


def annotate_files(
    inputs: Sequence[Input],
    output: Path | None,
    settings: Settings,
    options: ReadOptions,
    *,
    ray_address: str | None = None,
    resume: bool = False,
    force: bool = False,
) -> bool:
    """Whether every record was annotated. With no `output`, JSONL goes to standard output."""
    check_encoding(options.encoding)
    # A pipe or a device must not be replaced.
    is_stream = output is None or (output.exists() and not (output.is_file() or output.is_dir()))
    if (resume or ray_address) and not all(each.is_file for each in inputs):
        option = "--resume" if resume else "--ray"
        raise ValueError(f"{option} cannot read standard input or a pipe again. Give files.")
    if resume and is_stream:
        raise ValueError("--resume needs the run's output file: give -o.")

    annotator = Annotator(settings._replace(gpu=False) if ray_address else settings)
    options = options._replace(max_length=annotator.nlp.max_length)
    engine: Engine = partial(run_locally, annotator)
    if ray_address:
        from .ray_runner import make_engine

        engine = make_engine(ray_address, settings)
    read = partial(read_items, inputs, options)

    if output is None or is_stream:
        totals = Totals()
        progress = Progress(inputs, totals, None)
        with output.open("wb") if output else nullcontext(sys.stdout.buffer) as file:
            _write(engine(read), file, None, totals, progress, lambda *place: None)
            file.flush()
    else:
        output = output.resolve() if output.is_symlink() else output
        check_output(output, inputs)
        job = describe_job(inputs, options, settings, annotator.nlp)
        with Journal(output) as journal:
            journal.start(choose_state(journal, job, resume=resume, force=force))
            totals = journal.state.totals
            progress = Progress(inputs, totals, output)
            _complete(journal, engine(partial(read, journal.state.after)), inputs, progress)
    progress.summarize()
    return not totals.rejects


def run_locally(annotator: Annotator, read: Callable[[], Iterator[Item]]) -> Results:
    waiting: deque[Item] = deque()

    def texts() -> Iterator[str]:
        for item in read():
            waiting.append(item)
            yield item.text

    with _tuned_interpreter():
        for entities in annotator(texts()):
            yield waiting.popleft(), entities


@contextmanager
def _tuned_interpreter() -> Iterator[None]:
    """On short texts, the network's threads wait too long for the GIL, and the records in
    flight set off garbage collections that find nothing."""
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(0.0002)
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)


def _complete(
    journal: Journal, results: Results, inputs: Sequence[Input], progress: Progress
) -> None:
    state = journal.state
    all_parquet = all(each.is_file and each.format == "parquet" for each in inputs)
    try:
        if state.stage == ANNOTATING:
            _write(
                results, journal.records, journal.rejects, state.totals, progress, journal.advance
            )
        journal.finish([each.path for each in inputs if each.path and all_parquet])
    except BaseException as error:
        if isinstance(error, NothingAnnotated):
            journal.discard()
        elif journal.load():
            progress.say(f"Stopped. The work so far is in {journal.folder}: add --resume to go on.")
        raise


class NothingAnnotated(ValueError):
    pass


def _write(
    results: Results,
    records: IO[bytes],
    rejects: IO[bytes] | None,
    totals: Totals,
    progress: Progress,
    advance: Callable[[int, int], None],
) -> None:
    with closing(results), closing(progress):
        for item, entities in results:
            if item.kind == DOCUMENT:
                records.write(
                    b'%b, "ents": %b}\n' % (item.content[:-1], to_json(entities).encode())
                )
                totals.documents += 1
                totals.empty += not item.text.strip()
                totals.characters += len(item.text)
                totals.entities += len(entities)
            elif item.kind == REJECT:
                if rejects:
                    rejects.write(item.content + b"\n")
                totals.rejects += 1
                progress.show_reject(item.content)
            else:
                progress.say(item.content.decode())
            advance(item.source, item.number)
            progress.advance(item)
    if totals.rejects and not totals.documents:
        raise NothingAnnotated("No document could be read, so nothing was written.")
