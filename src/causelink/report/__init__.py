"""Results as a page to explore, and as a drawing in a notebook."""

from causelink.report.page import write_report

__all__ = ["write_report"]
