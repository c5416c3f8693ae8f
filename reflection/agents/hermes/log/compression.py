"""Tells the copies that a compression makes, which get new ids and times, from real repeats."""

from reflection.agents.hermes.log.steps import Row

SUMMARY_PREFIXES = (b"[CONTEXT COMPACTION", b"[CONTEXT SUMMARY")


class Copies:
    """Newer rows have a `message_uid`, which settles it.

    Among older ones calls can share an id, so a repeat is a copy only from a compression to the first new call or
    request.
    """

    def __init__(self, seen: set[int]) -> None:
        """`seen` has, for each earlier row, the hash of its uid, or else of its call's id, or else of its content."""
        self._seen = seen
        self._is_copying = self._has_copied = self._was_compacted = False
        self._last_call: str | None = None

    def begin(self, *, copying: bool) -> None:
        self._is_copying, self._has_copied = copying, False

    def is_copy(self, row: Row) -> bool:
        """Give it every row, in order. A summary that a compression wrote counts too, unless it is a user row."""
        _, _, role, content, call_id, tool_calls, _, _, uid, compacted = row
        content = content or b""
        is_summary = role != b"tool" and content.startswith(SUMMARY_PREFIXES)
        if uid:
            is_copy = self._was_seen(uid)
        else:
            if is_summary or (self._was_compacted and not compacted):
                self.begin(copying=True)
            self._was_compacted = bool(compacted)
            if tool_calls or not (call_id or content):
                return False  # a copied request does no harm once its result is dropped
            is_copy = self._is_old_copy(role, call_id, content)
        return is_copy or (is_summary and role != b"user")

    def _is_old_copy(self, role: bytes, call_id: str | None, content: bytes) -> bool:
        """For a row without a uid."""
        is_result = role == b"tool"
        # Nothing marks where an earlier compression's copies begin, so any repeat among compacted rows is one,
        # unless a provider has just used the same id for two calls in a row.
        is_a_reused_id = is_result and call_id == self._last_call
        may_be_a_copy = self._is_copying or (self._was_compacted and not is_a_reused_id)
        if is_result:
            self._last_call = call_id
        if self._was_seen(call_id or content) and may_be_a_copy:
            self._has_copied = True
            return True
        is_new_request = role == b"user" and self._has_copied and not content.startswith(b"[")
        if is_result or is_new_request:
            self._is_copying = False
        return False

    def _was_seen(self, key: str | bytes) -> bool:
        """It has been from now on."""
        was_seen = hash(key) in self._seen
        self._seen.add(hash(key))
        return was_seen
