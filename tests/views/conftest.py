from tests.chatting import bot, telegram  # noqa: F401
