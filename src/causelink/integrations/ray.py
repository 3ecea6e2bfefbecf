"""Extraction on a Ray cluster, with Ray Data."""

import logging
import os
import pickle
import socket
import sys
import tempfile
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from causelink.errors import SetupError, require_extra
from causelink.extractor import Extractor
from causelink.models.folder import CONFIG, read_config
from causelink.models.loading import BUNDLED, model_folder
from causelink.result import Result
from causelink.runs.job import Advance, Batch, ModelChoice
from causelink.runs.pool import ATTEMPTS

# A dataset cannot be fed from a generator, so the input goes in rounds of a bounded size.
ROUND_BYTES = 64_000_000
CONNECT_SECONDS = 5
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_REMEDY = "Give the HOST:PORT that `ray start --head` printed, or auto."


def on_ray(
    batches: Iterable[Batch],
    model: ModelChoice,
    advance: Advance,
    *,
    address: str,
    workers: int | None,
) -> Generator[list[Result], None, None]:
    """An `Engine`. Inputs are read here, and they and any model folder are sent to the cluster."""
    model.load()  # a wrong option is better reported here than by every actor
    # Ray prints its notices, and standard output may be carrying the records.
    with redirect_stdout(sys.stderr), _connection(address):
        import ray
        from ray.data import ActorPoolStrategy, DataContext, from_items

        context = DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        folder = model_folder(model.model)
        names = () if model.model in BUNDLED else (CONFIG, *read_config(folder).sha256)
        files = ray.put({name: (folder / name).read_bytes() for name in names})
        if not (cores := int(ray.cluster_resources().get("CPU", 0))):
            raise SetupError(f"The Ray cluster at {address} has no CPUs. Add a node that has.")
        keeper = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(_Attempts)
        attempts = keeper.remote(ATTEMPTS)
        for rows in _rounds(batches):
            dataset = from_items(rows, override_num_blocks=len(rows)).map(
                _Actor,
                fn_constructor_args=(model, [files], attempts, version("causelink")),
                compute=ActorPoolStrategy(size=min(workers or cores, cores, len(rows))),
                num_cpus=1,
            )
            for results in _answers(dataset):
                advance(sum(len(result.text) for result in results))
                yield results


def _answers(dataset: Any) -> Iterator[list[Result]]:
    try:
        for block in dataset.iter_batches(batch_size=None, prefetch_batches=0):
            for answer in map(pickle.loads, block["answer"]):
                if isinstance(answer, SetupError):
                    raise answer
                yield answer
    except SetupError:
        raise
    except Exception as error:  # Ray Data's errors have no common class
        raise SetupError(
            f"The work failed on the Ray cluster ({_cause(error)}). Check that its nodes are up, "
            "with memory to spare and causelink installed."
        ) from error


class _Attempts:
    """Ray Data would retry for ever a batch that kills every actor, so attempts are counted."""

    def __init__(self, limit: int) -> None:
        self._left: defaultdict[int, int] = defaultdict(lambda: limit)

    def allow(self, number: int) -> bool:
        self._left[number] -= 1
        return self._left[number] >= 0


class _Actor:
    def __init__(self, model: ModelChoice, files: list[Any], attempts: Any, release: str) -> None:
        self._model = model
        (self._files,) = files  # in a list, Ray passes the reference and not the contents
        self._attempts = attempts
        self._release = release

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        import ray

        number, batch = pickle.loads(row["batch"])
        try:
            if not ray.get(self._attempts.allow.remote(number)):
                raise SetupError(
                    f"{ATTEMPTS} Ray actors in turn died on the documents from {batch[0].id}, "
                    "perhaps for lack of memory. Use fewer --workers."
                )
            return {"answer": pickle.dumps(list(self._extractor.pipe(batch)))}
        except SetupError as error:  # raised, it would come with Ray's tracebacks
            return {"answer": pickle.dumps(error)}

    @cached_property
    def _extractor(self) -> Extractor:
        import ray

        if (here := version("causelink")) != self._release:
            raise SetupError(f"A Ray node has causelink {here}. Install {self._release} there.")
        os.environ["OMP_NUM_THREADS"] = "1"  # an actor has one CPU
        if self._model.model in BUNDLED:
            return self._model.load()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, contents in ray.get(self._files).items():
                Path(folder, name).write_bytes(contents)
            return replace(self._model, model=folder).load()


def _rounds(batches: Iterable[Batch]) -> Iterator[list[dict[str, bytes]]]:
    """Pickled, because Arrow holds neither lone surrogates nor `meta` of mixed types."""
    rows, size = [], 0
    for numbered in enumerate(batches):
        rows.append({"batch": pickle.dumps(numbered)})
        size += len(rows[-1]["batch"])
        if size >= ROUND_BYTES:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows


@contextmanager
def _connection(address: str) -> Iterator[None]:
    require_extra("ray", "--ray", "ray", "pyarrow", "pandas")
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS") or address
    # Ray reads these on import.
    if address != "auto" and _reachable_host(address) in _LOOPBACK:
        # Else it swaps loopback for the address that faces the internet.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    os.environ.setdefault("RAY_NUM_REDIS_GET_RETRIES", "1")  # the default takes minutes to fail
    import ray
    from ray.exceptions import RayError

    try:
        ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False)
    except (OSError, RuntimeError, ValueError, RayError) as error:
        raise SetupError(
            f"Could not join a Ray cluster at {address} ({_cause(error)}). {_REMEDY} "
            "Run the command on one of the cluster's nodes."
        ) from error
    try:
        yield
    finally:
        ray.shutdown()


def _reachable_host(address: str) -> str:
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise SetupError(
            f"'{address}' is not the address of a running Ray cluster. {_REMEDY} "
            "Without a cluster, use --workers."
        )
    host = host.strip("[]")
    try:
        socket.create_connection((host, int(port)), CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise SetupError(f"No Ray cluster answers at {address} ({error}). {_REMEDY}") from None
    return host


def _cause(error: BaseException) -> str:
    """The last line, as Ray's messages hold whole tracebacks."""
    if isinstance(error, ConnectionError):
        error = error.__cause__ or error
    return str(error).strip().rpartition("\n")[2][:300] or type(error).__name__
