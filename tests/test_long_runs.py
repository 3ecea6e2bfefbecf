"""Resuming, workers, and what a run may not destroy."""

import errno
import json
import os
import shutil
import signal
import weakref
from pathlib import Path

import psutil
import pytest
from helpers import records, run
from runs_helpers import CAUSAL, finish, load_small_once, notes, start, wait_for_records

from causelink import Extractor
from causelink.models.loading import BUNDLED
from causelink.runs import run as runs
from causelink.runs.journal import Journal, open_journal

INPUTS = ("gone.txt", "notes.jsonl")
JOURNAL = Path(".out.jsonl.partial/journal")
OUT = Path("out.jsonl")
EARLIER = b"an earlier output\n"


@pytest.fixture(autouse=True)
def small_batches_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_small_once(monkeypatch)
    monkeypatch.setattr("causelink.extractor.GROUP_DOCUMENTS", 2)
    Path("notes.jsonl").write_text(notes(7))


def outcome(*arguments, stdin=None):
    """All that a resumed run must have in common with an unbroken one."""
    result = run("extract", *arguments, "-o", OUT, stdin=stdin)
    return result.exit_code, result.stderr.splitlines()[-1], OUT.read_bytes()


def summary(failures):
    links = sum(len(record["event_links"]) for record in records(OUT.read_text(encoding="utf-8")))
    return f"Wrote out.jsonl: documents 7, relations 4, event links {links}, failures {failures}."


def interrupt(*arguments, stdin=None, output=OUT, error=KeyboardInterrupt):
    """Run until two batches are in the journal."""
    append, calls = Journal.append, []

    def append_then_stop(journal, results):
        append(journal, results)
        calls.append(results)
        if len(calls) == 2:
            raise error

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Journal, "append", append_then_stop)
        return run("extract", *arguments, "-o", output, stdin=stdin)


def leftovers():
    return list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("damage", "kept"),
    [
        (lambda data: data, 4),
        (lambda data: data[:-1], 2),
        (lambda data: data[: data.rindex("📉".encode()) + 2], 2),
        (lambda data: data + b'{"schema": 1, "id', 4),
        (lambda data: b"\0" * 50 + data[50:], 0),
    ],
    ids=["whole", "no line end", "torn character", "torn record", "lost block"],
)
def test_resuming_does_only_the_rest_and_ends_like_an_unbroken_run(monkeypatch, damage, kept):
    unbroken = outcome(*INPUTS)
    assert unbroken[:2] == (1, summary(failures=1))
    stopped = interrupt(*INPUTS)
    assert stopped.exit_code == 130 and "--resume" in stopped.stderr
    JOURNAL.write_bytes(damage(JOURNAL.read_bytes()))
    pipe, seen = Extractor.pipe, []

    def spy(extractor, batch, **options):
        seen.extend(document.id for document in batch)
        return pipe(extractor, batch, **options)

    monkeypatch.setattr(Extractor, "pipe", spy)
    assert outcome(*INPUTS, "--resume") == unbroken
    assert seen == [f"n{n}" for n in range(kept, 7)] and not leftovers()


@pytest.mark.parametrize(
    ("stop", "status", "workers"), [(signal.SIGKILL, -9, 1), (signal.SIGINT, 130, 2)]
)
def test_resuming_after_a_signal(stop, status, workers):
    Path("notes.jsonl").write_text(notes(60))
    unbroken = outcome(*INPUTS)
    OUT.write_bytes(EARLIER)
    ready = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start(*INPUTS, "-o", OUT, "--workers", workers, setup=ready)
    wait_for_records(process, JOURNAL)
    children = psutil.Process(process.pid).children()
    process.send_signal(stop)
    assert finish(process)[0] == status and OUT.read_bytes() == EARLIER
    assert not any(child.is_running() for child in children)
    assert outcome(*INPUTS, "--resume") == unbroken


def test_resuming_after_a_full_disk():
    unbroken = outcome(*INPUTS)
    OUT.write_bytes(EARLIER)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    status, errors = finish(start(*INPUTS, "-o", OUT, setup=limit))
    assert status == 2 and "free space" in errors and "--resume" in errors
    assert JOURNAL.stat().st_size == 2000 and OUT.read_bytes() == EARLIER
    assert outcome(*INPUTS, "--resume") == unbroken


def test_a_failure_in_the_final_format_loses_no_work(monkeypatch):
    def run_out_of_space(results, path):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("out.txt").write_bytes(EARLIER)
    with monkeypatch.context() as patch:
        patch.setattr("causelink.writers.output.write_listings", run_out_of_space)
        assert run("extract", "notes.jsonl", "-o", "out.txt").exit_code == 2
    assert Path("out.txt").read_bytes() == EARLIER
    resumed = run("extract", "notes.jsonl", "-o", "out.txt", "--resume")
    assert resumed.exit_code == 0 and "after 7 document(s)" in resumed.stderr
    assert Path("out.txt").read_text().count("high winds") == 4 and not leftovers()


def refusal(*arguments, stdin=None):
    before = JOURNAL.read_bytes()
    result = run("extract", *arguments, "-o", OUT, "--resume", stdin=stdin)
    assert result.exit_code == 2 and JOURNAL.read_bytes() == before and not OUT.exists()
    return result.stderr


def test_resuming_refuses_other_options_or_inputs():
    interrupt(*INPUTS)
    assert "--threshold was not given and is now 0.9" in refusal(*INPUTS, "--threshold", 0.9)
    assert "--domain was 'general'" in refusal(*INPUTS, "--domain", "finance")
    assert "--id-column" in refusal(*INPUTS, "--id-column", "text")
    assert "--encoding" in refusal(*INPUTS, "--encoding", "latin-1")
    assert "--text was" in refusal(*INPUTS, "--text", CAUSAL)
    assert "gone.txt is missing" in refusal("notes.jsonl")
    assert "more.txt is new" in refusal(*INPUTS, "more.txt")
    assert "order" in refusal(*reversed(INPUTS))
    Path("notes.jsonl").write_text(notes(7).replace("n6", "m6"))
    assert "notes.jsonl has changed" in refusal(*INPUTS)
    Path("notes.jsonl").write_text(notes(7))  # newer, but the same
    assert "documents 7" in outcome(*INPUTS, "--resume")[1]


def test_resuming_refuses_another_model_but_not_one_that_has_moved():
    interrupt(*INPUTS)
    config = shutil.copytree(BUNDLED["small"], Path("model")) / "config.json"
    original = config.read_text()
    config.write_text(json.dumps(json.loads(original) | {"window_tokens": 33}))
    assert "the model has changed" in refusal(*INPUTS, "--model", "model")
    config.write_text(original)
    assert "documents 7" in outcome(*INPUTS, "--model", "model", "--resume")[1]


@pytest.mark.parametrize(
    ("state", "message"),
    [("{", "damaged"), ("[]", "damaged"), ('{"format": 2, "causelink": "9.0"}', "version")],
)
def test_resuming_refuses_a_state_it_cannot_read(state, message):
    interrupt(*INPUTS)
    JOURNAL.with_name("state").write_text(state)
    assert message in refusal(*INPUTS)


def test_standard_input_is_resumed_only_if_it_is_the_same():
    unbroken = outcome("-", stdin=notes(7))
    OUT.unlink()
    interrupt("-", stdin=notes(7))
    assert "n1 has changed" in refusal("-", stdin=notes(7).replace("Pier 1", "Quay 1"))
    assert "n3 is missing" in refusal("-", stdin=notes(3))
    assert outcome("-", "--resume", stdin=notes(7)) == unbroken


def test_with_nothing_to_resume_a_run_starts_from_the_beginning():
    first = outcome(*INPUTS, "--resume")
    assert outcome(*INPUTS, "--resume") == first and len(records(first[2].decode())) == 7
    result = run("extract", *INPUTS, "--resume")
    assert result.exit_code == 2 and "-o OUT" in result.stderr


def test_a_fresh_run_replaces_an_unfinished_one_once_it_has_a_record():
    interrupt(*INPUTS)
    before = JOURNAL.read_bytes()
    assert run("extract", "mistyped.txt", "-o", OUT).exit_code == 1
    assert run("extract", *INPUTS, "-o", OUT, "--domain", "law").exit_code == 2
    assert JOURNAL.read_bytes() == before
    result = run("extract", "--text", CAUSAL, "-o", OUT)
    assert "has an unfinished run" in result.stderr
    assert [record["id"] for record in records(OUT.read_text())] == ["text:1"] and not leftovers()


def test_one_run_at_a_time_writes_an_output():
    with open_journal(OUT, {}) as journal:
        status, errors = finish(start(*INPUTS, "-o", OUT))
        assert status == 2 and "another run" in errors and journal.folder.is_dir()
    assert not leftovers()


def test_an_output_inside_an_input_folder_is_never_read():
    interrupt(".")
    assert outcome(".", "--resume")[:2] == (0, summary(failures=0))
    again = run("extract", ".", "-o", OUT)
    assert again.exit_code == 2 and "lies in an input folder" in again.stderr
    with OUT.open("w") as redirected:
        assert finish(start(".", stdout=redirected))[0] == 0
    assert len(records(OUT.read_text())) == 7


def test_an_input_is_not_overwritten_under_another_name():
    os.link("notes.jsonl", "hard.jsonl")
    Path("soft.jsonl").symlink_to("notes.jsonl")
    for name in ("hard.jsonl", "soft.jsonl"):
        assert "is also an input" in run("extract", "notes.jsonl", "-o", name).stderr
    with Path("notes.jsonl").open("a+") as file:
        assert finish(start("-", "-o", "notes.jsonl", stdin=file))[0] == 2
        assert finish(start("notes.jsonl", stdout=file))[0] == 2
    assert Path("notes.jsonl").read_text() == notes(7)


def test_an_output_keeps_its_link_and_permissions():
    Path("real.jsonl").touch(mode=0o600)
    OUT.symlink_to("real.jsonl")
    assert outcome("notes.jsonl")[0] == 0
    assert OUT.is_symlink() and OUT.stat().st_mode & 0o777 == 0o600


def test_an_earlier_brat_folder_is_set_aside():
    assert run("extract", "notes.jsonl", "-o", "out.brat").exit_code == 0
    assert "out.brat.1" in run("extract", "--text", CAUSAL, "-o", "out.brat").stderr
    (text,) = Path("out.brat").glob("*.txt")
    assert len(list(Path("out.brat.1").glob("*.ann"))) == 7
    assert "holds the input" in run("extract", text, "-o", "out.brat").stderr
    assert text.exists() and not leftovers()


def test_documents_are_let_go_as_the_run_goes_on(monkeypatch):
    class Text(str):
        """A string that can be weakly referred to."""

    alive, counts = weakref.WeakSet(), []

    def read_source(source, options):
        for number in range(60):
            alive.add(text := Text(f"Pier {number}."))
            counts.append(len(alive))
            yield runs.Document(id=str(number), text=text)

    monkeypatch.setattr(runs, "read_source", read_source)
    assert "documents 60" in outcome("notes.jsonl")[1] and max(counts) <= 6


def test_workers_give_the_same_records_although_one_is_killed():
    Path("notes.jsonl").write_text(notes(60) + '{"text": "Odd \\ud83d"}\n')
    status, summary, expected = outcome(*INPUTS)
    OUT.unlink()
    process = start(*INPUTS, "-o", OUT, "--workers", 2)
    wait_for_records(process, JOURNAL)
    workers = psutil.Process(process.pid).children()
    assert len(workers) == 2
    assert int(workers[0].environ()["OMP_NUM_THREADS"]) <= max(1, os.cpu_count() // 2)
    workers[0].kill()
    actual_status, errors = finish(process)
    assert (actual_status, errors.splitlines()[-1], OUT.read_bytes()) == (status, summary, expected)
    assert errors.count("A worker died") == 1


def test_workers_that_keep_dying_end_the_run(monkeypatch):
    monkeypatch.setattr("sys.executable", shutil.which("false"))
    OUT.write_bytes(EARLIER)
    status, message, output = outcome("notes.jsonl", "--workers", 2)
    assert (status, output) == (2, EARLIER) and "died on the documents from n0" in message
