"""Stands in for the folder `portable/`, which an installed plugin has here: a copy of `reflection/portable/`."""

from reflection.portable import choosing, error_lines, json_errors, lists, pages, programs, runs, sameness

__all__ = ["choosing", "error_lines", "json_errors", "lists", "pages", "programs", "runs", "sameness"]
