"""Runs inside Hermes's own Python (see runtime.py), and says why Hermes would block a memory entry."""

from importlib import import_module


def main(entry: str) -> list[str]:
    return list(import_module("tools.threat_patterns").scan_for_threats(entry, scope="strict"))
