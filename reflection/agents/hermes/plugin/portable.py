"""Stands in for the folder `portable/`, which an installed plugin has here: a copy of `reflection/portable/`."""

from reflection.portable import error_lines, json_errors, pages, programs, runs, sameness

__all__ = ["error_lines", "json_errors", "pages", "programs", "runs", "sameness"]
