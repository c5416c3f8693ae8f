"""WeCom's errcodes: what each means to the user, and whether the post is worth sending again."""

import re
from typing import Any

from bot.channels.base import TryLater, UnclearFailure, Undeliverable
from reflection.wording import can_say, say

Body = dict[str, Any]

BUSY = -1
TOKEN_REFUSED = {40001, 40014, 42001}
NO_RECIPIENT = 81013
TAKES_ONLY_REPLIES = 600039
SUBSCRIPTION_LOST = 846609
# A limit, an outage or a fault in the set-up. Posts wait until it is over.
ABOUT_THE_ROUTE = {40013, 40056, 45009, 45033, 60020, 93000, 93006, 846607, 853000}
ABOUT_THE_ROUTE |= {*TOKEN_REFUSED, NO_RECIPIENT, SUBSCRIPTION_LOST}
# The same message would only be refused again.
ABOUT_THE_MESSAGE = {40008, 40016, 40058, 42014, 42038, 42039, 42045, 43012, 45002, 60140}
MAX_DETAIL_CHARS = 200
BOILERPLATE = re.compile(r",? more info at \S+|,? hint: \[[^]]*\]")


class UnclearErrcode(UnclearFailure):
    """An errcode that may be about the route or about the message."""

    def __init__(self, reason: str, code: int) -> None:
        super().__init__(reason)
        self.code = code


def succeeded(reply: Body, chat: str = "") -> Body:
    """Returns the reply, or raises the failure that its errcode stands for."""
    if not (code := reply.get("errcode")):
        return reply
    detail = BOILERPLATE.sub("", str(reply.get("errmsg", "")))[:MAX_DETAIL_CHARS]
    advice = say(f"wecom.{code}", detail=detail, chat=chat) if can_say(f"wecom.{code}") else detail
    reason = say("wecom.error", code=code, advice=advice)
    if code in ABOUT_THE_ROUTE:
        raise TryLater(reason)
    if code in ABOUT_THE_MESSAGE:
        raise Undeliverable(reason)
    raise UnclearFailure(reason) if code == BUSY else UnclearErrcode(reason, code)
