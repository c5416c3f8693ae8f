"""Who may see what.

An issue is private if it is about the agent's memory or someone's private life, and so is each patch that comes of it.
A chat that gets only summaries hears no name from a log, unless it is a common one.
"""

import builtins
import re
import sys
from enum import Enum, auto

from reflection.records.issue import Issue
from reflection.records.patch import Patch


class Audience(Enum):
    OWNER = auto()  # the terminal, or an approver's own chat
    OTHERS = auto()  # a group, n8n, an MCP client, or the page, which can be passed on


def may_see(audience: Audience, subject: Issue | Patch) -> bool:
    return audience is Audience.OWNER or not subject.is_private


# Names that say nothing about what the agent was asked to do.
COMMON_PROGRAMS = set(
    """7z apt apt-get awk bash brew cargo cat chmod chromium cmake conda convert cp crontab curl cut dig docker dnf
    ffmpeg find gcc gh git go gradle grep gzip head helm hermes java jq kubectl ls magick make mkdir mv mvn mysql nginx
    node npm npx pandoc pdftotext perl php ping pip pip3 pipx playwright pnpm podman ps psql pytest python python3
    redis-cli rg rm rsync ruby scp sed sh sort sqlite3 ssh sudo systemctl tail tar tesseract unzip uv wget yarn yum zip
    zstd""".split()
)
COMMON_MODULES = set("bs4 cv2 docx httpx lxml matplotlib numpy openpyxl pandas PIL requests scipy yaml".split())
HTTP_STATUS = re.compile(r"[45]\d\d")


def is_common_name(name: str) -> bool:
    is_from_python = name in sys.stdlib_module_names or (name.endswith("Error") and hasattr(builtins, name))
    is_listed = name in COMMON_PROGRAMS or name in COMMON_MODULES
    return is_from_python or is_listed or bool(HTTP_STATUS.fullmatch(name))
