"""Find what caused what in English text. The names below are the whole public Python interface."""

from causelink.document import Document
from causelink.errors import CauselinkError
from causelink.extractor import Extractor
from causelink.result import Result

__all__ = ["CauselinkError", "Document", "Extractor", "Result"]
