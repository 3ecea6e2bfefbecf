"""Extraction on a Ray cluster, with Ray Data."""

import logging
import os
import pickle
import socket
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from causelink.errors import SetupError
from causelink.integrations.extras import require_extra
from causelink.models.folder import CONFIG, read_config
from causelink.models.loading import model_folder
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
    """An `Engine`. Inputs are read here, and they and the model are sent to the cluster."""
    model.load()  # a wrong option is better reported here than by every actor
    with _connection(address):
        import ray
        from ray.data import ActorPoolStrategy, DataContext, from_items

        context = DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        folder = model_folder(model.model)
        names = (CONFIG, *read_config(folder).sha256)
        files = ray.put({name: (folder / name).read_bytes() for name in names})
        if not (cores := int(ray.cluster_resources().get("CPU", 0))):
            raise SetupError(f"The Ray cluster at {address} has no CPUs. Add a node that has.")
        for rows in _rounds(batches):
            dataset = from_items(rows, override_num_blocks=len(rows)).map(
                _Actor,  # type: ignore[arg-type]
                fn_constructor_args=(model, [files], version("causelink")),
                compute=ActorPoolStrategy(size=min(workers or cores, cores, len(rows))),
                num_cpus=1,
                max_task_retries=ATTEMPTS,
            )
            for row in dataset.iter_batches(batch_size=None, prefetch_batches=0):
                for answer in row["results"]:
                    results: list[Result] = pickle.loads(answer)
                    advance(sum(len(result.text) for result in results))
                    yield results


class _Actor:
    def __init__(self, model: ModelChoice, files: list[Any], release: str) -> None:
        import ray

        if (here := version("causelink")) != release:
            raise SetupError(f"A node has causelink {here}, not {release}.")
        os.environ["OMP_NUM_THREADS"] = "1"  # an actor has one CPU
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, contents in ray.get(files[0]).items():
                Path(folder, name).write_bytes(contents)
            self._extractor = replace(model, model=folder).load()

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        return {"results": pickle.dumps(list(self._extractor.pipe(pickle.loads(row["batch"]))))}


def _rounds(batches: Iterable[Batch]) -> Iterator[list[dict[str, bytes]]]:
    """Pickled, because Arrow holds neither lone surrogates nor `meta` of mixed types."""
    rows, size = [], 0
    for batch in batches:
        rows.append({"batch": pickle.dumps(batch)})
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
    os.environ.setdefault("RAY_NUM_REDIS_GET_RETRIES", "2")  # the default takes minutes to fail
    import ray
    from ray.exceptions import RayError

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError, ValueError, RayError) as error:
        raise SetupError(
            f"Could not join a Ray cluster at {address} ({_cause(error)}). {_REMEDY} "
            "Run the command on one of the cluster's nodes."
        ) from error
    try:
        yield
    except RayError as error:
        raise SetupError(
            f"The work failed on the Ray cluster at {address} ({_cause(error)}). Check that its "
            "nodes are up, with memory to spare and this version of causelink."
        ) from error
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
    """The last line of the deepest error, as Ray's messages hold whole tracebacks."""
    while error.__cause__:
        error = error.__cause__
    return str(error).strip().rpartition("\n")[2][:300] or type(error).__name__
