"""Published agent conversations as a Hermes home, and the command that scans it."""

import argparse
import gzip
import json
import sys
from pathlib import Path
from typing import Any

from bot.demo.home import Home, Messages


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a folder with sessions.jsonl.gz and labels.jsonl")
    folder: Path = parser.parse_args().data
    for name in ("sessions.jsonl.gz", "labels.jsonl"):
        if not (folder / name).is_file():
            parser.error(f"there is no {name} in {folder}")
    return folder


def json_lines(path: Path) -> list[dict[str, Any]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines()]


def conversations(folder: Path) -> dict[str, Messages]:
    return {each["id"]: each["messages"] for each in json_lines(folder / "sessions.jsonl.gz")}


def fill(home: Home, sessions: dict[str, Messages], at: float, prefix: str = "") -> None:
    for name, messages in sessions.items():
        home.add(messages, at, prefix + name)


def scan_command(home: Home) -> list[str]:
    config = home.path / "dreambot.yaml"
    config.write_text(json.dumps({"hermes": {"home": str(home.path)}}), encoding="utf-8")
    return [sys.executable, "-m", "bot", "--config", str(config), "scan", "--json"]
