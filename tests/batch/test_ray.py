"""Real clusters, on loopback."""

import time
from ipaddress import ip_address
from pathlib import Path

import pytest
from helpers import ENTITIES, SENTENCE, SHIPPED

from spacy_cner.batch import journal, ray_runner, run
from spacy_cner.batch.items import read_items

ray = pytest.importorskip("ray")


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def nodes_with_an_actor():
    return {
        actor["Address"]["NodeID"]
        for actor in ray._private.state.actors().values()
        if "AnnotateBatch" in actor["ActorClassName"] and actor["State"] == "ALIVE"
    }


def at_first_record(monkeypatch, action):
    advance, results = journal.Journal.advance, []

    def act_then_advance(*arguments):
        if not results:
            results.append(action())
        advance(*arguments)

    monkeypatch.setattr(journal.Journal, "advance", act_then_advance)
    return results


def assert_same_as_local(annotate, *options):
    assert annotate("in.jsonl", "-o", "local", *options).status == 3
    for ending in ("", ".rejects.jsonl"):
        assert Path(f"ray{ending}").read_bytes() == Path(f"local{ending}").read_bytes()


@pytest.fixture
def cluster():
    from ray.cluster_utils import Cluster

    # So that a dead node is noticed in seconds.
    settings = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
    with ray_runner.loopback_only():
        cluster = Cluster()
        try:
            cluster.add_node(num_cpus=1, include_dashboard=False, _system_config=settings)
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()


def test_two_nodes_of_which_one_is_killed(annotate, write_collection, cluster, monkeypatch):
    gate = write_collection(3000).with_name("gate")
    worker = cluster.add_node(num_cpus=1)

    def read_in_two_halves(*arguments):
        deadline = time.monotonic() + 300
        for item in read_items(*arguments):
            while item.number == 1500 and not gate.exists():
                assert time.monotonic() < deadline
                time.sleep(0.05)
            yield item

    def kill_the_worker():
        wait_until(lambda: len(nodes_with_an_actor()) == 2)
        gate.touch()
        time.sleep(0.3)
        cluster.remove_node(worker, allow_graceful=False)

    monkeypatch.setattr(ray_runner, "BLOCK_BYTES", 15_000)
    monkeypatch.setattr(run, "read_items", read_in_two_halves)
    at_first_record(monkeypatch, kill_the_worker)
    assert annotate("in.jsonl", "-o", "ray", "--ray", cluster.address).status == 3
    assert not worker.any_processes_alive()
    assert_same_as_local(annotate)


def test_a_ray_of_its_own_stays_on_loopback(annotate, write_collection, monkeypatch):
    def look():
        import psutil  # Ray's own copy

        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        pids = {process.pid for process in processes}
        sockets = [each for each in psutil.net_connections() if each.pid in pids]
        hosts = {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}
        return hosts, set(ray._private.worker._global_node.all_processes)

    write_collection(60)
    Path("names").write_text("的\tPARTICLE", encoding="utf-8")
    options = "--labels", "PER,PARTICLE", "--threshold", 0.9, "--dictionary", "names"
    seen = at_first_record(monkeypatch, look)
    assert annotate("--ray", "in.jsonl", "-o", "ray", *options).status == 3
    ((hosts, servers),) = seen
    assert hosts
    assert all(ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts)
    assert "raylet" in servers
    assert "dashboard" not in servers
    assert b"PARTICLE" in Path("ray").read_bytes()
    assert_same_as_local(annotate, *options)


def test_a_dataset_to_a_dataset(cluster, tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    from spacy_cner.batch.ray_data import annotate_dataset

    pq.write_table(pa.table({"正文": [SENTENCE, None], "ents": [1, 2]}), tmp_path / "in.parquet")
    cluster.add_node(num_cpus=1)
    cluster.connect()
    rows = annotate_dataset(ray.data.read_parquet(tmp_path / "in.parquet"), SHIPPED).take_all()
    good, bad = sorted(rows, key=lambda row: row["input_ents"])
    assert [(each["text"], each["label"]) for each in good["ents"]] == ENTITIES
    assert (good["reject"], bad["ents"], bad["reject"]) == (
        None,
        None,
        "the text is null or missing.",
    )
