from bot.channels.settings import ChannelSettings
from bot.posts import ButtonLimits


class PigeonSettings(ChannelSettings):
    name, listens = "pigeon", True
    button_limits = ButtonLimits(count=5, command_bytes=16)

    approvers: list[str] = []
    chats: list[str] = []
    summary_chats: list[str] = []

    def secrets(self):
        return []

    def members(self):
        return {"approver": self.approvers, "chat": self.chats, "summary_chat": self.summary_chats}
