"""Find what caused what in English text. The names below are the whole public Python interface."""

from causelink.document import Document
from causelink.errors import CauselinkError
from causelink.extractor import Extractor
from causelink.graph import CausalGraph
from causelink.integrations.pandas import to_dataframe
from causelink.readers.results import read_results
from causelink.result import Result

__all__ = [
    "CausalGraph",
    "CauselinkError",
    "Document",
    "Extractor",
    "Result",
    "read_results",
    "to_dataframe",
]
