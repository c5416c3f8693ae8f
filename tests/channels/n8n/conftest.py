from tests.chat.conftest import bot, telegram  # noqa: F401
