"""`spacy project run`, on a copy of the project."""

import hashlib
import os
import shutil
import zipfile

import conventions
import pytest
import spacy
import srsly
from configure import VARIANTS, load_named_config
from helpers import ROOT, python
from write_tables import PAGE, TABLES, format_table

from spacy_cner.annotation import LabelledText, Mention
from spacy_cner.blueprint import Layout

CONTENT = b"corpus"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Its only asset is a file in its own folder, so no test reaches a network."""
    for name in ("scripts", "configs", "assets"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("build"))
    asset = {
        "dest": "downloads/msra/data.txt",
        "url": (tmp_path / "upstream.txt").as_uri(),
        "sha256": hashlib.sha256(CONTENT).hexdigest(),
    }
    settings = srsly.read_yaml(ROOT / "project.yml") | {"assets": [asset]}
    srsly.write_yaml(tmp_path / "project.yml", settings)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CNER_CORPORA", raising=False)
    return tmp_path


def run(workflow, *variables, ok=True):
    return python("-m", "spacy", "project", "run", workflow, ".", *variables, ok=ok)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_sample_ends_in_a_wheel_that_loads_and_is_never_shipped(project):
    shipped = contents(project / "assets")
    run("all", "--vars.corpus", "sample")
    (wheel,) = project.glob("packages/*/dist/zh_cner_tbac-*.whl")
    zipfile.ZipFile(wheel).extractall(project / "site")
    script = "import spacy; print(spacy.load('zh_cner_tbac').meta['description'])"
    loaded = python("-c", script, env=os.environ | {"PYTHONPATH": str(project / "site")})
    assert "sample" in loaded.stdout
    assert srsly.read_json(project / "training/sample/tbac/test.json")["ents_f"] > 0.5
    assert "is trained on MSRA" in run("ship", ok=False).stderr
    assert contents(project / "assets") == shipped


def test_with_no_source_it_stops_and_names_both_ways_out(project):
    result = run("all", ok=False)
    assert "CNER_CORPORA" in result.stderr
    assert "--vars.corpus sample" in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(project.glob("corpus/*"))


@pytest.mark.parametrize("source", ["upstream.txt", "mirror/msra/data.txt"])
def test_assets_are_verified(project, monkeypatch, source):
    monkeypatch.setenv("CNER_CORPORA", "mirror")
    (project / "mirror/msra").mkdir(parents=True)
    (project / source).write_bytes(b"damaged")
    assert "SHA-256" in python("scripts/fetch.py", "msra", ok=False).stderr
    assert not contents(project / "downloads")
    (project / source).write_bytes(CONTENT)
    python("scripts/fetch.py", "msra")
    assert (project / "downloads/msra/data.txt").read_bytes() == CONTENT


@pytest.mark.parametrize("name", srsly.read_yaml(ROOT / "configs/variants.yml"))
def test_every_variant_builds_and_differs_from_its_config(name, monkeypatch, tiny_bert):
    monkeypatch.chdir(ROOT)

    def shapes(config_name):
        block = load_named_config(config_name)["components"]["cner"]["model"]
        network = spacy.registry.resolve({"model": block})["model"].shims[0]
        pretrained = srsly.read_json(tiny_bert / "config.json")
        network.reset(Layout(5, 5, 2, pretrained=pretrained))
        return {key: value.shape for key, value in network.runner.module.state_dict().items()}

    assert shapes(name) != shapes(srsly.read_yaml(VARIANTS)[name]["config"])


def test_the_release_s_conventions_keep_labels_on_their_text():
    def names(gold):
        return [(gold.text[start:end], label) for start, end, label in gold.mentions]

    spans = [Mention(0, 1, "PER"), Mention(4, 6, "PER"), Mention(8, 10, "ORG")]
    gold = conventions.extend_anonymous(
        LabelledText("李某某、王强在，华为某部（Blue Heron）", spans)
    )
    assert names(gold) == [("李某某", "PER"), ("王强", "PER"), ("华为", "ORG")]
    assert not conventions.misses_latin_name(gold)
    assert conventions.misses_latin_name(LabelledText("他在Blue Heron", []))

    bare = {each.text: each for each in conventions.drop_some_punctuation([gold] * 50)}
    assert len(bare) == 2
    assert all(names(each) == names(gold) for each in bare.values())
    for copy in conventions.make_up_names([gold]):
        assert [label for _, label in names(copy)] == ["PER", "PER", "ORG"]
        assert len(set(names(copy)) - set(names(gold))) <= 1
        assert "某部（Blue Heron）" in copy.text


def test_the_docs_tables_are_those_of_the_metrics(monkeypatch):
    monkeypatch.chdir(ROOT)
    for table in TABLES.values():
        assert format_table(table) in PAGE.read_text(encoding="utf-8")
