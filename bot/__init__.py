"""Everything that a user touches: terminal, service, chat, page and MCP."""

from pathlib import Path

from reflection import wording

_here = Path(__file__).parent
for _folder in (_here / "locales", *_here.glob("channels/*/locales")):
    wording.add_locales(_folder)
