"""The process and its faces: terminal, service, chat, page and MCP."""

from pathlib import Path

from reflection import wording

wording.add_locales(Path(__file__).parent / "locales")
