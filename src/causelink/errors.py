"""Errors whose message is meant for the user: it names the file, the cause and the remedy."""

from importlib.util import find_spec


class CauselinkError(Exception):
    """Base class of every error that causelink raises on purpose."""


class InputError(CauselinkError):
    """One input cannot be read. Other inputs are unaffected."""


class SetupError(CauselinkError):
    """An option, model, recipe or installation is wrong, so nothing can run."""


def require_extra(extra: str, purpose: str, *packages: str) -> None:
    """Fail with the install command unless all of `packages` are present."""
    if missing := [name for name in packages if find_spec(name) is None]:
        raise SetupError(
            f"{purpose} needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f'In a clone of causelink, run: pip install ".[{extra}]"'
        )


def require_train_extra(purpose: str, *also: str) -> None:
    needed = ("torch", "transformers", "accelerate", "safetensors", "onnx", "scipy", "conllu")
    require_extra("train", purpose, *needed, *also)
