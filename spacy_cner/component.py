"""`cner`, the one pipeline component."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Self, cast

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from . import storage
from .annotation import Prediction
from .blueprint import Sizes
from .documents.read import count_characters, read_gold, read_taken, read_text
from .documents.write import write_predictions
from .inference import InlineExecutor, Job, make_executor
from .install import require_train_extra
from .network import Network
from .text.batching import batch_by_size
from .text.features import Featurizer
from .text.sentences import choose_marks
from .training.resources import load_character_vectors, load_lexicon
from .training.targets import make_training_batches
from .training.vocabulary import build_featurizer, count_marks

# Below this many characters, starting threads takes longer than they save.
THREADED_FROM = 200
# What a document weighs in a batch beside its text, so that empty ones fill it too.
DOCUMENT_OVERHEAD = 8


class Cner(TrainablePipe):
    """Finds named entities in the characters of `doc.text`, whatever its tokens.

    Sets `doc.ents`, `doc.spans["sc"]` and `span._.cner_score`. docs/component.md
    describes the settings.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "cner",
        *,
        window_size: int,
        threshold: float,
        threads: int,
        batch_characters: int,
        scorer: Callable | None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold is a probability, from 0 to 1, not {threshold}.")
        if window_size < 8 or threads < 0 or batch_characters < 1:
            raise ValueError(
                "window_size must be 8 or more, threads 0 or more and batch_characters 1 or "
                f"more, not {window_size}, {threads} and {batch_characters}."
            )
        self.vocab, self.model, self.name = vocab, model, name
        self.cfg: dict[str, Any] = {"labels": [], "mark_counts": {}}
        self.window_size = window_size
        self.threshold = threshold
        self.threads = threads
        self.batch_characters = batch_characters
        self.scorer = scorer
        self._featurizer: Featurizer | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    @property
    def network(self) -> Network:
        return cast(Network, self.model.shims[0])

    @property
    def featurizer(self) -> Featurizer:
        if self._featurizer is None:
            raise ValueError(
                f"The component '{self.name}' is not trained. Call nlp.initialize() with "
                'examples, or add a trained one: nlp.add_pipe("cner", source=trained_nlp)'
            )
        return self._featurizer

    # Inference

    def predict(self, docs: Iterable[Doc]) -> list[list[Prediction]]:
        docs = list(docs)
        small = sum(map(count_characters, docs)) < THREADED_FROM
        with InlineExecutor() if small else self._executor() as executor:
            return self._start(docs, executor).result()

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Prediction]]) -> None:
        for doc, predictions in zip(docs, scores, strict=True):
            write_predictions(doc, [each for each in predictions if each.score >= self.threshold])

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """`batch_size` is spaCy's, and unused: `batch_characters` sizes a batch."""
        batches = batch_by_size(stream, self.batch_characters, _weigh)
        with self._executor() as executor:
            started: deque[tuple[list[Doc], Job]] = deque()
            for docs in batches:
                try:
                    started.append((docs, self._start(docs, executor)))
                except Exception as error:
                    self.get_error_handler()(self.name, self, docs, error)
                if len(started) > 1:
                    yield from self._finish(*started.popleft())
            while started:
                yield from self._finish(*started.popleft())

    def _executor(self) -> Executor:
        # torch has threads of its own.
        return make_executor(self.threads if self.network.uses_graph else 1)

    def _start(self, docs: Sequence[Doc], executor: Executor) -> Job:
        return Job(
            [read_text(doc) for doc in docs],
            [read_taken(doc) for doc in docs],
            featurizer=self.featurizer,
            predict=self.network.predictor(),
            labels=self.labels,
            window_size=self.window_size,
            executor=executor,
        )

    def _finish(self, docs: list[Doc], job: Job) -> list[Doc]:
        try:
            self.set_annotations(docs, job.result())
        except Exception as error:
            self.get_error_handler()(self.name, self, docs, error)
            return []
        return docs

    # Training

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        char_vectors: str | None = None,
        lexicon: str | None = "jieba",
        min_bigram_count: int = 6,
    ) -> None:
        """Start a new network. docs/training.md lists the sources of vectors and lexicon."""
        validate_get_examples(get_examples, "Cner.initialize")
        require_train_extra("Training")
        golds = [read_gold(example.reference) for example in get_examples()]
        found = sorted({mention.label for gold in golds for mention in gold.mentions})
        self.cfg["labels"] = list(dict.fromkeys([*self.labels, *(labels or ()), *found]))
        if not self.labels:
            raise ValueError(
                'The training data has no entities. Put them in doc.ents or doc.spans["sc"].'
            )
        vectors = load_character_vectors(char_vectors)
        self._featurizer = build_featurizer(
            golds,
            known_characters=vectors.characters,
            lexicon=load_lexicon(lexicon),
            min_bigram_count=min_bigram_count,
        )
        self._set_marks(count_marks(golds, self._featurizer, {}))
        self.network.reset(self._sizes())
        runner = self.network.runner
        runner.set_character_vectors(*vectors.fit(self._featurizer, runner.character_width))

    def add_label(self, label: str) -> int:
        if not isinstance(label, str) or not label:
            raise ValueError(f"A label is a string that is not empty, not {label!r}.")
        if label in self.labels:
            return 0
        if self._featurizer is not None:
            self.network.resize(len(self.labels) + 1)
        self.cfg["labels"].append(label)
        return 1

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the examples' references. A label that is new is added."""
        examples = list(examples)
        validate_examples(examples, "Cner.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        golds = [read_gold(example.reference) for example in examples]
        for label in sorted({mention.label for gold in golds for mention in gold.mentions}):
            self.add_label(label)
        self._set_marks(count_marks(golds, self.featurizer, self.cfg["mark_counts"]))
        set_dropout_rate(self.model, drop)
        for batch in make_training_batches(golds, self.featurizer, self.labels, self.window_size):
            loss, backprop = self.model.begin_update(batch)
            backprop(1.0)
            losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def _set_marks(self, counts: dict[str, list[int]]) -> None:
        """A mark that the user's entities hold, as 你好！李焕英 does, must not end sentences."""
        self.cfg["mark_counts"] = counts
        self.featurizer.sentence_marks = choose_marks(counts)

    # Saving and loading

    def export(self) -> None:
        """Predict with ONNX Runtime, here and wherever this is loaded, until the next update."""
        self._sizes()  # refuses an untrained component
        self.network.export()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._to_files())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._from_files(srsly.msgpack_loads(bytes_data))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.write_files(Path(path), self._to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._from_files(storage.read_files(Path(path)))

    def _to_files(self) -> dict[str, bytes]:
        files = {}
        if self._featurizer is not None:
            files[storage.FEATURES] = self._featurizer.serialized
            files[storage.WEIGHTS] = self.network.weights
        if self.network.graph is not None:
            files[storage.GRAPH] = self.network.graph
        return storage.add_settings(files, self.cfg)

    def _from_files(self, files: dict[str, bytes]) -> Self:
        self.cfg = storage.read_settings(files)
        if storage.FEATURES in files:
            self._featurizer = Featurizer.from_bytes(files[storage.FEATURES])
            self._set_marks(self.cfg["mark_counts"])
            self.network.reset(self._sizes(), files[storage.WEIGHTS], files.get(storage.GRAPH))
        return self

    def _sizes(self) -> Sizes:
        featurizer = self.featurizer
        return Sizes(len(featurizer.characters), len(featurizer.bigrams), len(self.labels))


def _weigh(doc: Doc) -> int:
    return DOCUMENT_OVERHEAD + count_characters(doc)
