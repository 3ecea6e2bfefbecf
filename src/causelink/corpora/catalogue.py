"""The public corpora: where they come from, where they are kept and how they are split."""

import os
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from causelink.corpora.fincausal import read_fincausal_negatives
from causelink.corpora.formats import FORMATS
from causelink.corpora.splits import SPLITS, group_of, split_of
from causelink.document import AnnotatedDocument
from causelink.errors import SetupError
from causelink.models.folder import file_sha256
from causelink.settings import parse_settings

Splits = dict[str, list[AnnotatedDocument]]


def data_root() -> Path:
    return Path(os.environ.get("CAUSELINK_DATA") or "~/.cache/causelink/corpora").expanduser()


@dataclass(frozen=True, kw_only=True)
class Corpus:
    name: str
    description: str
    credit: str
    licence: str
    repository: str
    commit: str
    remote_folder: str
    folder: str
    format: str
    domain: str
    task: str = "spans"
    files: dict[str, str] = field(default_factory=dict)
    test_files: dict[str, str] = field(default_factory=dict)
    test_share: float = 0.0
    validation_share: float = 0.1
    validation_groups: list[str] = field(default_factory=list)

    @property
    def checksums(self) -> dict[str, str]:
        return self.files | self.test_files

    def path(self, name: str) -> Path:
        return data_root() / self.folder / name

    def faults(self) -> dict[str, str]:
        """The files that are "missing" or "changed"."""
        return {
            name: "changed" if self.path(name).is_file() else "missing"
            for name, checksum in self.checksums.items()
            if not self.path(name).is_file() or file_sha256(self.path(name)) != checksum
        }

    def load(self) -> Splits:
        for name, fault in self.faults().items():
            raise SetupError(
                f"{self.path(name)} is {fault}. Run `causelink data download {self.name}`, or set "
                "CAUSELINK_DATA to the folder that holds the corpora."
            )
        documents = self._read(self.files)
        if self.validation_groups:
            splits: Splits = {name: [] for name in SPLITS}
            for document in documents:
                fixed = group_of(document) in self.validation_groups
                splits["validation" if fixed else "train"].append(document)
        else:
            splits = split_documents(documents, self.test_share, self.validation_share)
        splits["test"] += self._read(self.test_files)
        return splits

    def _read(self, names: dict[str, str]) -> list[AnnotatedDocument]:
        readers = FORMATS | {"fincausal-negatives": (read_fincausal_negatives, ".csv")}
        reader, suffix = readers[self.format]
        return list(reader(self.path(name) for name in names if name.lower().endswith(suffix)))


def split_documents(documents: list[AnnotatedDocument], test: float, validation: float) -> Splits:
    splits: Splits = {name: [] for name in SPLITS}
    for document in documents:
        splits[split_of(group_of(document), test=test, validation=validation)].append(document)
    return splits


@cache
def catalogue() -> dict[str, Corpus]:
    path = Path(__file__).with_suffix(".toml")
    return {
        name: parse_settings(Corpus, {"name": name, **table, **_long_lists(name)}, str(path))
        for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def _long_lists(name: str) -> dict[str, dict[str, str]]:
    """A corpus of hundreds of files has them in `checksums/NAME.KEY`, as sha256sum prints them."""
    return {
        path.suffix[1:]: {line[66:]: line[:64] for line in path.read_text("utf-8").splitlines()}
        for path in Path(__file__).with_name("checksums").glob(f"{name}.*")
    }


def find_corpus(name: str) -> Corpus:
    if name not in catalogue():
        raise SetupError(f"There is no corpus '{name}'. Choose from: {', '.join(catalogue())}.")
    return catalogue()[name]
