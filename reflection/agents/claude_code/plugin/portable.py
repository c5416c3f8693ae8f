"""Stands in for the folder `portable/`, which an installed plugin has here: a copy of `reflection/portable/`."""

from reflection.portable import blocks, book, choosing, record, stops, telling

__all__ = ["blocks", "book", "choosing", "record", "stops", "telling"]
