"""`cner`, the one pipeline component."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self, cast

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from . import storage
from .annotation import LabelledText, Prediction, split_flat
from .arrays import Floats
from .blueprint import Layout
from .decoding.calibration import Calibration
from .decoding.pairs import decode_pairs, doubt_marks, rank
from .decoding.spans import decode, doubt_tags
from .dictionary import Dictionary
from .documents.read import count_characters, read_gold, read_taken, read_text
from .documents.write import write_predictions
from .inference import InlineExecutor, Scoring, find_entities, make_executor
from .install import require_extra
from .network import Network
from .text.batching import batch_by_size
from .text.features import Featurizer
from .text.sentences import Sentences, choose_marks
from .token_vectors import TokenVectors, initialize_tok2vec
from .training.queries import choose_queries, featurize_queries
from .training.targets import make_passes
from .training.vocabulary import count_marks

Job = Callable[[], list[list[Prediction]]]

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
        self.nests = self.network.blueprint.has("MRC")
        self._featurizer: Featurizer | None = None
        self._dictionary: Dictionary | None = None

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
    def tok2vec(self) -> Model | None:
        return self.model.layers[0] if self.model.layers else None

    @property
    def featurizer(self) -> Featurizer:
        if self._featurizer is None:
            raise ValueError(
                f"The component '{self.name}' is not trained. Call nlp.initialize() with "
                'examples, or add a trained one: nlp.add_pipe("cner", source=trained_nlp)'
            )
        return self._featurizer

    @property
    def names(self) -> Mapping[str, str | None]:
        """The dictionary. Setting it replaces it; `add_names` adds to it."""
        return MappingProxyType(self._dictionary.names if self._dictionary else {})

    @names.setter
    def names(self, names: Mapping[str, str | None]) -> None:
        self._dictionary = Dictionary(names, self.featurizer) if names else None

    def add_names(self, names: Mapping[str, str | None]) -> None:
        """Give these names their labels, whatever the model thinks. None blocks a name."""
        self.names = {k: v for k, v in self.names.items() if k not in names} | dict(names)

    # Inference

    def predict(self, docs: Iterable[Doc]) -> list[list[Prediction]]:
        docs = list(docs)
        small = sum(map(count_characters, docs)) < THREADED_FROM and "pretrained" not in self.cfg
        with InlineExecutor() if small else self._executor() as executor:
            return self._start(docs, executor)()

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Prediction]]) -> None:
        for doc, predictions in zip(docs, scores, strict=True):
            kept = [each for each in predictions if each.score >= self.threshold]
            if self.nests:
                write_predictions(doc, *split_flat(sorted(kept, key=rank)))
            else:
                write_predictions(doc, sorted(kept))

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

    def doubt(self, sentences: Sentences) -> Floats:
        """The chance that the model is wrong about each row. Not for a model that reads tokens."""
        with self._executor() as executor:
            scores = self._score(sentences, [], executor).result()
        return doubt_marks(*scores) if self.nests else doubt_tags(*scores, sentences.lengths)

    def _score(self, sentences: Sentences, docs: Sequence[Doc], executor: Executor) -> Scoring:
        features = self.featurizer(sentences)
        tokens = TokenVectors(self.tok2vec, docs, sentences, is_train=False)
        return Scoring(
            sentences,
            lambda rows, lengths: (features.take(rows, 0), lengths, *tokens.inputs(rows)),
            self.network.predictor(),
            window_size=self.window_size,
            executor=executor,
            lone_windows=self.network.needs_lone_windows,
        )

    def _start(self, docs: Sequence[Doc], executor: Executor) -> Job:
        sentences = self.featurizer.split([read_text(doc) for doc in docs])
        return partial(
            find_entities,
            self._score(sentences, docs, executor),
            [read_taken(doc) for doc in docs],
            decode=decode_pairs if self.nests else decode,
            labels=self.labels,
            dictionary=self._dictionary,
            calibration=Calibration(*line) if (line := self.cfg.get("calibration")) else None,
        )

    def _finish(self, docs: list[Doc], job: Job) -> list[Doc]:
        try:
            self.set_annotations(docs, job())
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
        queries: dict[str, str] | str | None = None,
        char_vectors: str | None = None,
        word_vectors: str | None = None,
        lexicon: str | None = "jieba",
        encoder: str | None = None,
        start_from: str | None = None,
        min_bigram_count: int = 6,
    ) -> None:
        """Start a new network. docs/training.md describes the sources."""
        validate_get_examples(get_examples, "Cner.initialize")
        require_extra("train", "Training")
        from .training.start import Start

        examples = list(get_examples())
        golds = [read_gold(example.reference) for example in examples]
        labels = list(dict.fromkeys([*self.labels, *(labels or ()), *self._labels_in(golds)]))
        if not labels:
            raise ValueError(
                'The training data has no entities. Put them in doc.ents or doc.spans["sc"].'
            )
        self.cfg = {"labels": labels}
        if self.nests:
            self.cfg["queries"] = choose_queries(labels, queries)
        if self.tok2vec:
            self.cfg["token_width"] = initialize_tok2vec(self.tok2vec, examples, self.vocab)
        start = Start(
            golds,
            self.network.blueprint,
            char_vectors=char_vectors,
            word_vectors=word_vectors,
            lexicon=lexicon,
            encoder=encoder,
            start_from=start_from,
            min_bigram_count=min_bigram_count,
        )
        if start.encoder:
            self.cfg["pretrained"] = start.encoder.config
        self._featurizer = start.featurizer
        self._set_marks(count_marks(golds, self._featurizer, {}))
        self.network.reset(self._layout())
        start.fill(self.network.runner.module)

    def add_label(self, label: str) -> int:
        if not isinstance(label, str) or not label:
            raise ValueError(f"A label is a string that is not empty, not {label!r}.")
        if label in self.labels:
            return 0
        self.cfg["labels"].append(label)
        if self._featurizer is not None:
            if self.nests:
                self.cfg["queries"] |= choose_queries([label], None)
            self.network.resize(self._layout())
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
        for label in self._labels_in(golds):
            self.add_label(label)
        self._set_marks(count_marks(golds, self.featurizer, self.cfg["mark_counts"]))
        self.cfg.pop("calibration", None)  # it was of other weights
        set_dropout_rate(self.model, drop)
        sentences = self.featurizer.split([gold.text for gold in golds])
        features = self.featurizer(sentences)
        docs = [example.predicted for example in examples]
        tokens = TokenVectors(self.tok2vec, docs, sentences, is_train=True)
        for rows, lengths, *targets in make_passes(
            golds,
            sentences,
            self.labels,
            window_size=self.window_size,
            nests=self.nests,
            pretrained="pretrained" in self.cfg,
        ):
            inputs = features[rows], lengths, *tokens.inputs(rows)
            loss, backprop = self.model.begin_update((inputs, targets))
            tokens.add_gradient(rows, backprop(1.0))
            losses[self.name] += loss
        tokens.backprop()
        if sgd:
            self.finish_update(sgd)
        return losses

    def _labels_in(self, golds: Sequence[LabelledText]) -> list[str]:
        groups = (gold.all_mentions if self.nests else gold.mentions for gold in golds)
        return sorted({mention.label for group in groups for mention in group})

    def _set_marks(self, counts: dict[str, list[int]]) -> None:
        """A mark that the user's entities hold, as 你好！李焕英 does, must not end sentences."""
        self.cfg["mark_counts"] = counts
        self.featurizer.sentence_marks = choose_marks(counts)

    # Saving and loading

    def export(self, *, int8: bool = False) -> None:
        """Predict with ONNX Runtime, here and wherever this is loaded, until the next update."""
        if self.tok2vec:
            raise ValueError(
                f"'{self.name}' reads a spaCy tok2vec, which does not export. Use it as it is, "
                "or train configs/tbac_trf.cfg, which does."
            )
        self.network.export(self.featurizer.n_columns, int8=int8)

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
            if self.tok2vec:
                files[storage.TOK2VEC] = self.tok2vec.to_bytes()
        if self._dictionary:
            files[storage.DICTIONARY] = srsly.json_dumps(self._dictionary.names).encode()
        if self.network.graph is not None:
            files[storage.GRAPH] = self.network.graph
        return storage.add_settings(files, self.cfg)

    def _from_files(self, files: dict[str, bytes]) -> Self:
        self.cfg = storage.read_settings(files)
        if storage.FEATURES in files:
            self._featurizer = Featurizer.from_bytes(files[storage.FEATURES])
            self._set_marks(self.cfg["mark_counts"])
            self.network.reset(self._layout(), files[storage.WEIGHTS], files.get(storage.GRAPH))
            if self.tok2vec:
                self.tok2vec.from_bytes(files[storage.TOK2VEC])
        self.names = srsly.json_loads(files.get(storage.DICTIONARY, b"{}"))
        return self

    def _layout(self) -> Layout:
        featurizer, centres = self.featurizer, self.featurizer.lexicon.centres
        return Layout(
            n_characters=len(featurizer.characters),
            n_bigrams=len(featurizer.bigrams),
            n_labels=len(self.labels),
            n_words=0 if featurizer.words is None else len(featurizer.words),
            queries=featurize_queries(self.labels, self.cfg["queries"], featurizer)
            if self.nests
            else None,
            pretrained=self.cfg.get("pretrained"),
            token_width=self.cfg.get("token_width", 0),
            clusters=None if centres is None else centres.shape,
        )


def _weigh(doc: Doc) -> int:
    return DOCUMENT_OVERHEAD + count_characters(doc)
