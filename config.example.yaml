# Every setting of dreambot, with its default. Copy this to ~/.config/dreambot/config.yaml, or let
# `dreambot init` write a short one. Keep only what you change; docs/settings.md says more.
# ${NAME} is read from the environment, or from a .env beside this file.

language:                     # zh or en; blank follows the locale
state_dir: ~/.local/state/dreambot  # the database and backups/; never inside a skills folder
reports_dir:                  # blank is <state_dir>/reports
window_hours: 48              # how far back a dream reads
owners: []                    # whose words are yours, such as telegram:1001; see docs/people.md
principles: []                # judged beside each profile's SOUL.md, such as "Ask before deleting"
summary_profiles: all         # the profiles that a summary-only chat hears about
summary_titles: plain         # full also tells it the model's titles, which can quote a conversation

hermes:
  home:                       # blank is $HERMES_HOME, else ~/.hermes
  profiles: all               # or a list, such as [default, work]
  python:                     # Hermes's own interpreter, if it cannot be found
  borrow_coding_plan: false   # true borrows a key even if its terms forbid unattended calls

# Another agent is read only once its home is given; see docs/agents.md.
claude_code:
  home:                       # such as ~/.claude
  program:                    # the claude command, if it cannot be found
codex:
  home:                       # such as ~/.codex
openclaw:
  home:                       # such as ~/.openclaw

schedule:
  cron: "0 3 * * *"           # when to dream, as in crontab
  timezone:                   # such as Asia/Shanghai; blank is Hermes's, else the machine's
  quiet_hours: "23:00-08:00"  # posts that you did not ask for wait until the end; null for none

# Left out, each profile's own model is borrowed. `model: none` uses no model.
# model:
#   base_url: https://api.deepseek.com/v1
#   api_key: ${DEEPSEEK_API_KEY}
#   name: deepseek-chat

request_fields: {}            # added to each request to a model, such as {reasoning_effort: low}

budget:
  tokens_per_dream: 100000
  seconds_per_reply: 300

patches:
  enabled: true               # false gives reports only
  cards_per_day: 3            # the rest wait behind /pending
  expire_days: 14             # counted from when a patch is first shown
  auto_apply: false           # true applies the safest patches without a tap

# A channel is off while its credentials are blank. `dreambot pair` adds approvers and chats for you.
telegram:
  token:                      # ${DREAMBOT_TELEGRAM_TOKEN}, of a bot that Hermes does not use
  approvers: []               # user ids
  chats:                      # get the summary and cards; blank is the approvers' own chats
  summary_chats: []           # get the summary only
  proxy:                      # such as socks5://127.0.0.1:1080
  api_url: https://api.telegram.org

wecom:
  robot:                      # a smart robot that Hermes does not use; needs no public address
    bot_id:
    secret:                   # ${DREAMBOT_WECOM_SECRET}
    approvers: []
    chats:
    summary_chats: []
    url: wss://openws.work.weixin.qq.com
  app:                        # a self-built app; WeCom must reach /wecom at `listen`
    corp_id:
    agent_id:
    secret:
    token:
    aes_key:
    approvers: []
    listen: "127.0.0.1:8646"
    api_url: https://qyapi.weixin.qq.com
  webhook:                    # a group's webhook; gets the summary only
    url:

n8n:
  webhook_url:                # gets each report and each decision
  headers: {}                 # such as {Authorization: "Bearer ${N8N_TOKEN}"}

mcp:
  token:                      # the bearer token that `dreambot mcp --http` requires
