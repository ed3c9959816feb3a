"""Fitting a trained pipeline's scores to its dev data."""

from spacy.language import Language
from spacy.util import resolve_dot_names

from ..annotation import find_labels
from ..component import Cner
from ..decoding.calibration import fit_calibration
from ..documents.read import read_gold
from ..evaluation.evaluate import evaluate


def calibrate(nlp: Language, component: Cner) -> None:
    """Only a CRF's scores: the MRC head's also decide which spans there are. A label that
    the dev data does not mark says nothing."""
    if not component.nests:
        config = nlp.config.interpolate()
        (read_dev,) = resolve_dot_names(config, [config["training"]["dev_corpus"]])
        dev = [read_gold(example.reference) for example in read_dev(nlp)]
        outcomes = evaluate(nlp, dev, labels=find_labels(dev)).outcomes
        component.cfg["calibration"] = [*fit_calibration(*outcomes)]
