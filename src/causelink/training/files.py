"""Read a folder's weights, and write folders so that a kill never leaves half of one."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch
from safetensors.torch import load_file, load_model, save_file, save_model
from tokenizers import Tokenizer

from causelink.models.folder import LINKER, TOKENIZER, WEIGHTS, ModelConfig, write_config
from causelink.training.adapters import is_pretrained
from causelink.training.quantize import dequantize


@contextmanager
def replacing_folder(target: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `target` if the block succeeds."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{target.name}-", dir=target.parent))
    try:
        (fresh := scratch / "new").mkdir()
        yield fresh
        if target.exists():
            target.rename(scratch / "old")
        fresh.rename(target)
    finally:
        shutil.rmtree(scratch)


def save_torch_folder(
    target: Path,
    network: torch.nn.Module,
    tokenizer: Tokenizer,
    config: ModelConfig,
    further: dict[str, str] | None = None,
) -> None:
    """`further` holds the contents of any other files, by name."""
    with replacing_folder(target) as folder:
        for name, text in (further or {}).items():
            (folder / name).write_text(text, encoding="utf-8")
        if config.adapted:
            own = {name: w for name, w in network.state_dict().items() if not is_pretrained(name)}
            save_file(own, folder / WEIGHTS["torch"])
        else:
            save_model(network, str(folder / WEIGHTS["torch"]))
        tokenizer.save(str(folder / TOKENIZER), pretty=False)
        write_config(folder, config)


def load_weights(network: torch.nn.Module, folder: Path, config: ModelConfig) -> None:
    """From a PyTorch folder, or restored from the graphs of an exported one."""
    if config.adapted:
        pretrained = {name: w for name, w in network.state_dict().items() if is_pretrained(name)}
        network.load_state_dict(pretrained | load_file(folder / WEIGHTS["torch"]))
        return
    if config.backend == "torch":
        load_model(network, folder / WEIGHTS["torch"])
        return
    stored = {
        "linker." * (file == LINKER) + name.removeprefix("network."): array
        for file in config.files
        if file.endswith(".onnx")
        for name, array in dequantize(onnx.load(folder / file)).items()
    }
    network.load_state_dict({name: torch.tensor(stored[name]) for name in network.state_dict()})
