channel:
  telegram: Telegram
settings:
  telegram_token: must look like 123456:ABC…, as @BotFather gave it
  telegram_user: must be one person's numeric id; `dreambot pair` finds it for you
  telegram_chat: must be a chat's numeric id, or CHAT:TOPIC
init:
  telegram_token: "Token of a new bot, from @BotFather (not shown as you type)"
  telegram_proxy: "Proxy, such as socks5://127.0.0.1:1080 (not shown; Enter for none)"
  model_address: |-
    You can name an OpenAI-compatible model now; it will read every profile's conversations, redacted.
    Its address, such as https://api.deepseek.com/v1 (Enter to skip)
  model_name: The model's name
  model_key: Its API key (Enter if it needs none)
option:
  telegram_token: A Telegram bot of dreambot's own.
  telegram_proxy: A proxy for Telegram.
  backup_profile: Whose backup it is, if its name does not say.
  lesson: The lesson; - reads it from standard input.
  teach_skill: "The skill to put it in. Default: the model chooses, or else the standing lessons."
  patches: "One or more: 41, #41 or patch-041"
  issues: "One or more: 7, #7 or issue-007"
  reject: One or more ids, then why; the reason steers later drafts.
telegram:
  limited: Telegram asks us to slow down.
  moved: The group became a supergroup; following it.
  bad_token: Telegram refuses the token. Check telegram.token, and telegram.api_url if you use a relay.
  conflict: Another program is polling with this token. dreambot needs a bot of its own.
  refused: "Telegram refuses a message to chat {chat}: {cause}. Check the id, and that the bot was started or added there."
  unreachable: "Telegram cannot be reached ({cause}). From mainland China, set telegram.proxy."
init_menu:
  telegram: Telegram
shared_bot:
  telegram: "The profile {profile} uses this Telegram bot, and sharing it would knock its agent offline. Make a new bot with @BotFather."
