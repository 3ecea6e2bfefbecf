"""The guard for optional packages."""

from importlib.util import find_spec

from causelink.errors import SetupError


def require_extra(extra: str, purpose: str, *packages: str) -> None:
    """Fail with the install command unless all of `packages` are present."""
    if missing := [name for name in packages if find_spec(name) is None]:
        raise SetupError(
            f"{purpose} needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f'In a clone of causelink, run: pip install ".[{extra}]"'
        )
