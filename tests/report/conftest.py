import re

import pytest

from spacy_cner.report.collection import Collection


@pytest.fixture
def record():
    """Makes one of annotate's records from text marked as ⟦北京|LOC⟧ or ⟦北京|LOC|0.5⟧."""

    def make(name, marked):
        text, ents = "", []
        for index, part in enumerate(re.split("[⟦⟧]", marked)):
            if index % 2:
                part, label, *score = part.split("|")
                ent = {"start": len(text), "end": len(text + part), "label": label, "text": part}
                ents.append(ent | {"score": float(score[0]) if score else None})
            text += part
        return {"id": name, "text": text, "ents": ents}

    return make


@pytest.fixture
def collect(nlp):
    with Collection(nlp.get_pipe("cner").featurizer.folding) as collection:

        def add_all(records):
            for each in records:
                collection.add(each)
            return collection

        yield add_all
