"""The program that a worker process runs: pickled batches in, pickled results out."""

import os
import pickle
import sys
from contextlib import suppress
from functools import cache

from causelink.errors import CauselinkError
from causelink.result import Result
from causelink.runs.job import ModelChoice


def main() -> None:
    load = cache(ModelChoice.load)
    answer: list[Result] | CauselinkError
    # However the parent ends, its pipes close, and that ends this process.
    with (
        suppress(EOFError, pickle.UnpicklingError, BrokenPipeError),
        os.fdopen(os.dup(1), "wb") as answers,
    ):
        os.dup2(2, 1)  # whatever a library prints must not land among the answers
        while True:
            model, batch = pickle.load(sys.stdin.buffer)
            try:
                answer = list(load(model).pipe(batch))
            except CauselinkError as error:
                answer = error
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    main()
