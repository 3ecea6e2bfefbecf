"""`--ray`, on a real cluster of one node that talks to loopback only."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import run
from runs_helpers import CAUSAL, finish, notes, start, wait_for_records

from causelink.models.loading import BUNDLED

pytest.importorskip("pyarrow")
psutil = pytest.importorskip("psutil")

# `ray start` would tell Ray's makers that usage reporting is off. `ray.init` does not.
HEAD = """
import sys, ray
context = ray.init(
    "local", num_cpus=2, num_gpus=0, resources={"TPU": 0}, include_dashboard=False,
    object_store_memory=200_000_000, _node_ip_address="127.0.0.1", log_to_driver=False,
)
print(context.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def private_ray():
    """An environment in which Ray has its own files and makes no outside connection."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:  # short, for sockets
        # Without this file, the head asks cloud metadata services where it is, reporting or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        yield {name: value for name, value in os.environ.items() if not name.startswith("RAY_")} | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback, with no look for another address
        }


@pytest.fixture
def cluster(private_ray):
    """The address of the cluster, and the process that all of its others descend from."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", HEAD]
    for _ in range(3):  # Ray's start has a fixed deadline, which a busy machine can miss
        with subprocess.Popen(command, env=private_ray, cwd=private_ray["HOME"], **pipes) as head:
            if address := head.stdout.readline().strip():
                yield address, psutil.Process(head.pid)
                return
    pytest.fail("Ray did not start")


def is_an_actor(process):
    with suppress(psutil.NoSuchProcess):
        return "MapWorker" in " ".join(process.cmdline())


def test_a_cluster_gives_the_same_records_although_an_actor_is_killed(
    cluster, private_ray, monkeypatch
):
    address, head = cluster
    assert address.startswith("127.0.0.1:")
    monkeypatch.setattr("causelink.extractor.GROUP_DOCUMENTS", 2)
    Path("notes.jsonl").write_text(notes(100) + '{"text": "Odd \\ud83d", "berth": 1}\n')
    shutil.copytree(BUNDLED["small"], "model")  # a relative path, which no actor could open
    arguments = ("gone.txt", "notes.jsonl", "--model", "model", "-o", "out.jsonl")
    plain = run("extract", *arguments)
    expected = Path("out.jsonl").read_bytes()
    Path("out.jsonl").unlink()

    two_rounds = "import causelink.integrations.ray as ray; ray.ROUND_BYTES = 15_000"
    with Path("stdout").open("w") as stdout:
        process = start(
            *arguments, "--ray", address, setup=two_rounds, env=private_ray, stdout=stdout
        )
    wait_for_records(process, Path(".out.jsonl.partial/journal"))
    actors = [child for child in head.children(recursive=True) if is_an_actor(child)]
    assert actors
    for actor in actors:
        actor.kill()
    assert Path(".out.jsonl.partial/journal").read_bytes().count(b"\n") < 101
    status, errors = finish(process)
    assert (status, errors.splitlines()[-1]) == (plain.exit_code, plain.stderr.splitlines()[-1])
    assert Path("out.jsonl").read_bytes() == expected and Path("stdout").read_text() == ""


def test_an_address_where_nothing_listens():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        result = run("extract", "--text", CAUSAL, "--ray", address)
    assert result.exit_code == 2 and result.stderr.count("\n") == 1
    assert f"No Ray cluster answers at {address}" in result.stderr


@pytest.mark.parametrize("address", ["", "local", "127.0.0.1", "127.0.0.1:99999"])
def test_what_is_not_an_address(address):
    result = run("extract", "--text", CAUSAL, "--ray", address)
    assert result.exit_code == 2 and "HOST:PORT" in result.stderr


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    result = run("extract", "--text", CAUSAL, "--ray", "auto")
    assert result.exit_code == 2 and 'pip install ".[ray]"' in result.stderr
