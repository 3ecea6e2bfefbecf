"""Share batches out among worker processes.

Each worker has pipes of its own. The standard library's pools share one, so that a worker killed
in the middle of an answer leaves them waiting for ever.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from causelink.errors import CauselinkError, SetupError
from causelink.provenance import usable_cores
from causelink.result import Result
from causelink.runs.job import Advance, Batch, ModelChoice

log = logging.getLogger(__name__)

ATTEMPTS = 3
BATCHES_AHEAD = 4  # for each worker, so that one long document does not leave the others idle


def in_processes(
    batches: Iterable[Batch], model: ModelChoice, advance: Advance, *, workers: int
) -> Generator[list[Result], None, None]:
    """An `Engine`. The batch of a worker that dies goes to a new one."""
    model.load()  # a wrong option is reported before any process starts
    pool = _Pool(model, threads=max(1, usable_cores() // workers))
    running: deque[Future[list[Result]]] = deque()

    def oldest() -> list[Result]:
        results = running.popleft().result()
        advance(sum(len(result.text) for result in results))
        return results

    with ThreadPoolExecutor(workers) as threads:
        try:
            for batch in batches:
                running.append(threads.submit(pool.extract, batch))
                while running and (running[0].done() or len(running) >= BATCHES_AHEAD * workers):
                    yield oldest()
            while running:
                yield oldest()
        finally:
            pool.stop()
            threads.shutdown(cancel_futures=True)
            pool.close()


class _Pool:
    """A worker process for each thread that calls `extract`, started when it is first needed."""

    def __init__(self, model: ModelChoice, threads: int) -> None:
        self._model = model
        self._environment = os.environ | {
            "OMP_NUM_THREADS": str(threads),
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def extract(self, batch: Batch) -> list[Result]:
        for attempt in range(ATTEMPTS):
            process = self._process(replace=attempt > 0)
            assert process.stdin and process.stdout
            try:
                pickle.dump((self._model, batch), process.stdin)
                process.stdin.flush()
                answer: list[Result] | CauselinkError = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                continue
            if isinstance(answer, CauselinkError):
                raise answer
            return answer
        raise SetupError(
            f"{ATTEMPTS} workers in turn died on the documents from {batch[0].id}, "
            "perhaps for lack of memory. Use fewer --workers."
        )

    def stop(self) -> None:
        """Kill the workers, which frees the threads that wait for them."""
        with self._lock:
            self._stopped = True
            for process in self._processes.values():
                process.kill()

    def close(self) -> None:
        for process in self._processes.values():
            _close(process)

    def _process(self, *, replace: bool) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        with self._lock:
            if self._stopped:
                raise SetupError("The run has stopped.")
            if replace:
                log.warning("A worker died. A new one takes over its documents.")
                _close(self._processes.pop(thread))
            if thread not in self._processes:
                self._processes[thread] = subprocess.Popen(
                    [sys.executable, "-P", "-m", "causelink.runs.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=self._environment,
                    start_new_session=True,  # Ctrl-C is for the parent, which stops its workers
                )
            return self._processes[thread]


def _close(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()
