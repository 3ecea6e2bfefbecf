"""The training loop that every method shares."""

import logging
import math
import random
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device

from causelink.errors import SetupError
from causelink.training.precision import training_precision
from causelink.training.recipe import Schedule

log = logging.getLogger(__name__)

Batch = dict[str, torch.Tensor]


class Task(Protocol):
    """What a method gives the loop."""

    @property
    def network(self) -> torch.nn.Module:
        """Its parameters under `encoder.` are pretrained, and all others are new."""

    def batches(self, rng: random.Random) -> Sequence[Batch]:
        """One epoch, with all of its randomness drawn from `rng`."""

    def loss(self, batch: Batch) -> torch.Tensor: ...

    def validate(self) -> dict[str, Any]:
        """Figures on validation data. The loop keeps the weights with the highest "score".

        Without validation data there are no figures, and the loop keeps the latest weights.
        """

    def save_best(self) -> None:
        """Store the network as it was just validated."""


@dataclass
class State:
    epoch: int = 0
    step: int = 0
    loss_sum: float = 0.0
    seconds: float = 0.0
    history: list[dict[str, Any]] = field(default_factory=list)

    def best(self, schedule: Schedule) -> dict[str, Any]:
        if schedule.keep_last:
            return self.history[-1]
        return max(self.history, key=lambda figures: figures.get("score", figures["epoch"]))


def fit(
    task: Task,
    schedule: Schedule,
    *,
    seed: int,
    checkpoint: Path,
    device: str = "auto",
    max_batches: int | None = None,
) -> State:
    """Train until the epochs or the patience run out, resuming from `checkpoint` if it exists.

    Randomness is reseeded from the epoch and the step, so a resumed run equals an unbroken one.
    """
    accelerator = pick_accelerator(device)
    network = accelerator.prepare(task.network)
    optimizer = accelerator.prepare(_optimizer(network, schedule))
    state = State()
    if checkpoint.exists():
        state = _restore(checkpoint, network, optimizer)
        log.info("Resuming at epoch %d, batch %d", state.epoch + 1, state.step)
    clock = time.monotonic()

    def save() -> None:
        nonlocal clock
        state.seconds += time.monotonic() - clock
        clock = time.monotonic()
        contents = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        partial = checkpoint.with_suffix(".partial")
        torch.save(contents | {"state": asdict(state)}, partial)
        partial.replace(checkpoint)

    while state.epoch < schedule.epochs and not _out_of_patience(state, schedule):
        batches = task.batches(random.Random(f"{seed} {state.epoch}"))[:max_batches]
        if not batches:
            raise SetupError("An epoch has nothing to train on. Raise the weights of the data.")
        network.train()
        for batch in batches[state.step :]:
            torch.manual_seed(random.Random(f"{seed} {state.epoch} {state.step}").getrandbits(63))
            done = (state.epoch + (state.step + 0.5) / len(batches)) / schedule.epochs
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * _warm_then_decay(done, schedule.warmup)
            with training_precision(schedule, accelerator.device):
                loss = task.loss(send_to_device(batch, accelerator.device))
            if not math.isfinite(loss.item()):
                raise SetupError(f"The loss became {loss.item()}. Lower the learning rates.")
            accelerator.backward(loss)
            accelerator.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            state.step += 1
            state.loss_sum += loss.item()
            if time.monotonic() - clock >= schedule.checkpoint_seconds:
                save()
                log.info(
                    "Epoch %d, batch %d of %d: loss %.3f",
                    *(state.epoch + 1, state.step, len(batches), state.loss_sum / state.step),
                )
        network.eval()
        figures = {"epoch": state.epoch + 1, "loss": state.loss_sum / state.step}
        state.history.append(figures := figures | task.validate())
        if state.best(schedule) is figures:
            task.save_best()
        validated = f", validation score {figures['score']:.4f}" if "score" in figures else ""
        log.info(
            "Epoch %d of %d: loss %.3f%s",
            *(figures["epoch"], schedule.epochs, figures["loss"], validated),
        )
        state.epoch, state.step, state.loss_sum = state.epoch + 1, 0, 0.0
        save()
    return state


def pick_accelerator(device: str) -> Accelerator:
    if device == "cuda" and not torch.cuda.is_available():
        raise SetupError("PyTorch finds no CUDA device here. Use --device cpu.")
    accelerator = Accelerator(cpu=device == "cpu")
    if accelerator.num_processes > 1:
        raise SetupError("Training runs in one process. Start it without `accelerate launch`.")
    return accelerator


def _out_of_patience(state: State, schedule: Schedule) -> bool:
    return bool(state.history) and state.epoch - state.best(schedule)["epoch"] >= schedule.patience


def _warm_then_decay(done: float, warmup: float) -> float:
    return done / warmup if done < warmup else (1 - done) / (1 - warmup)


def _optimizer(network: torch.nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            pretrained = name.startswith("encoder.")
            rate = schedule.learning_rate if pretrained else schedule.head_learning_rate
            decay = schedule.weight_decay if parameter.ndim > 1 else 0.0
            groups.setdefault((rate, decay), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": p, "peak": rate, "weight_decay": decay} for (rate, decay), p in groups.items()],
        fused=True,
    )


def _restore(path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> State:
    try:
        contents = torch.load(path, map_location="cpu", weights_only=True)
        network.load_state_dict(contents["network"])
        optimizer.load_state_dict(contents["optimizer"])
        return State(**contents["state"])
    except Exception as error:  # a damaged archive raises many kinds
        raise SetupError(
            f"{path} cannot be restored ({type(error).__name__}). Delete it to start again."
        ) from error
