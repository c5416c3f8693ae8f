settings:
  hours: must look like "23:00-08:00", or be null
  address: must be HOST:PORT, such as 127.0.0.1:8000
  cron: must be five fields as in crontab, such as "0 3 * * *"
  cron_never: names a date that never comes
  hours_all_day: "start and end at the same time, so nothing would ever be posted; write null for none"
kind:
  failure: failure
  loop: loop
  correction: correction
cli:
  database: "The database {path} failed: {cause}."
  os_error: "{path}: {cause}."
  scan_headings: Kind|Session|Tool|What happened
  pending_headings: Patch|File|Confidence|Change
  issues_headings: Issue|Status|Times|Title
  approvers_headings: Id|Name|Channel|Role
  then_worked: "→ then worked: {call}"
  scanned: "{incidents:incident|incidents} in {sessions:session|sessions} and {messages:message|messages}."
  waiting_for_dream: Waiting for the dream under way
  dreamed: "The report is in {folder}."
  would_send: "── To {model} at {to} ──"
  dry_run: "{n:request|requests}; nothing was sent or stored. A real dream also sends drafts and checks that follow from the model's replies, which draw on the same conversations and skills."
  review_prompt: "a approve, r reject, s skip, q quit"
  reason_prompt: Why? (optional)
  imported: "{n:patch|patches} taken in. {ids}"
  refused: "Patch {position} in the file was refused. {reason}"
  pair: "Within {minutes} minutes, send this to the bot from the chat that should get the cards. Whoever sends it becomes an approver."
  pair_summary: "Within {minutes} minutes, send this to the bot in the group that should get the summary. Nobody gains rights by it."
  pair_not_running: The service is not running, and it must be to hear the code.
  database_damaged: "The database {path} is damaged. Restore it from a copy, or move it away to start afresh; backups/ stays usable."
  no_zone: "This machine's time zone has no name that dreambot knows. Set schedule.timezone, such as Asia/Shanghai."
  answer_with: "Answer with one of: {choices}"
  go_review: "`dreambot review` goes through the patches."
  pair_no_chat: "No chat that can hear a code is set up. Add telegram, wecom.robot or wecom.app to the settings first."
  go_approve: "Nothing is written until `dreambot approve {number}`."
  review_prompt_stop: "a approve, w approve without the stop, r reject, s skip, q quit"
doctor:
  settings: "Settings: {path}"
  no_settings: There is no settings file, so the defaults serve. `dreambot init` writes one.
  env_open: "Others can read your secrets. Run: chmod 600 {path}"
  state: "State: {path}"
  disk: "The disk that holds {path} is nearly full. Free some space."
  profile: "Profile {profile}: {sessions:recent session|recent sessions}, {skills:skill|skills}"
  no_log: "Profile {profile} has no log in {path} yet. If {agent} has run, check its home in the settings."
  log_broken: "{warning} Run dreambot as that agent's own user, or leave the profile out of the settings."
  read_only: "{n:skill|skills} cannot be written, such as {path}. Run dreambot as their owner."
  no_model: No model is used. Code alone finds the issues, and drafts only simple rules.
  model: "The model {name} answers."
  model_failed: "{problem}. Check its key and address, or set another under model."
  no_channel: No chat is set up. Reports are still written, and `dreambot review` works.
  channel: "{channel}: {state}"
  works: works
  untried: "{channel}: set, but it cannot be tried without posting."
  no_approver: "{channel} has no approver. Run `dreambot pair`."
  running: "The service is running. Next dream: {time} ({zone})."
  other_owner: "{path} belongs to another user. Run dreambot as that user, or the agent may be unable to read the skills that it writes."
  reports_locked: "Reports cannot be written to {path}. Change its owner, or reports_dir."
plugin:
  in_profile: "{profile}: {words}"
  enabled: "{profile}: Enabled it in the agent's settings. The earlier file is kept as {backup}"
  restart: Restart Hermes once, for example with `hermes gateway restart`. Later lessons need no restart.
  removed: "{profile}: Disconnected. Its lessons stay in their lists and skills, and in conversations that are open."
  was_absent: "{profile}: The plugin was not installed."
init:
  exists: "{path} exists. Edit it, or pass --force to write a new one and keep this as a copy. `init --service` alone installs the service."
  where_is_hermes: "There is no Hermes home at {path}. Where is it? (For another agent, press Ctrl-C and see `dreambot init --help`.)"
  found: "{agent} is in {path}. Its profiles and their models:"
  no_model: no model named
  borrowing: "Each profile's own model will reflect on that profile's conversations, which it has already seen. That uses your plan or key with it, up to budget.tokens_per_dream a night."
  without_model: No model will be used.
  timezone: Your time zone
  which_chat: "Where should the cards go?\n{menu}\nYour choice"
  no_chat: Nowhere yet
  unchecked: The service is running, so the credentials were not tried. Restart it, then run `dreambot doctor`.
  check_failed: "{problem}\nNothing was written. Mend that, or pass --no-check."
  kept: "The earlier file is kept as {path}."
  written: "Wrote {path}."
  logs: "The last {days} days hold {sessions:session|sessions} and {incidents:failed call|failed calls}, not counting look-ups."
  about_plugin: A small plugin brings approved lessons to every Hermes chat at its next turn. Installing it adds a folder to each profile, and one entry to its config.yaml after a backup.
  install_plugin: "Install it?"
  connect_later: "Until you run `dreambot connect`, no call is stopped, and in Hermes a lesson counts only when its skill is loaded."
  not_connected: Everything else is set up, but not every profile has the plugin. Mend the cause above, then run `dreambot connect`.
  install_service: Install and start the service?
  service_started: "The service is running. `dreambot status` shows how it is doing."
  service_failed: "`{command}` failed: {cause}"
  start_by_hand: "Start it with `dreambot run`."
  system_unit: "For a system service, copy {unit} to /etc/systemd/system/dreambot.service and enable it."
  language: "Language / 语言 (zh/en)"
  one_chat_url: "--chat-url needs exactly one chat that has a server to name."
  secrets_written: "Saved {names} in {path}, which only you can read."
  no_linger: "The service will stop when you log out, until you run: sudo loginctl enable-linger {user}"
  no_zone: "This machine's time zone has no name that dreambot knows. Pass --timezone, such as Asia/Shanghai."
  read_too: "{agent} is in {path}. Read its conversations, and teach it too?"
  not_read: "{agent} is in {path}, and is not read. To include it, pass --{flag}-home."
  about_hooks: "In {agent}, four hooks keep a lesson to its project and stop a call that breaks one. They are added to its settings.json after a backup, beside your own."
config:
  header: dreambot's settings. docs/settings.md lists them all. ${{NAME}} is read from the .env beside this file.
  profiles: or a list
  cron: when to dream, as in crontab
  quiet_hours: posts that you did not ask for wait until the end; null for none
  model: Left out, each profile's own model is borrowed. `none` uses no model.
  cards_per_day: the rest wait behind /pending
  pair: Approvers and chats are added with `dreambot pair`.
help:
  dreambot: "Reads your agents' logs each night, and sends what they should learn to your phone."
  group_set_up: Set up
  group_serve: Serve
  group_reflect: Reflect
  group_decide: Decide
  group_look_back: Look back
  demo: "See the whole story on a sample home. Needs no agent, key or network."
  init: Set dreambot up, by questions or from flags.
  connect: "Install the plugin or hooks that bring lessons and stops to each agent."
  doctor: Check each part and say how to mend it.
  pair: Print a code that makes its sender an approver.
  approvers: List approvers and chats, or remove one.
  run: "Run the service: the schedule and the chats."
  mcp: Serve reports, issues and patches over MCP, read-only.
  scan: List incidents. Asks no model and stores nothing.
  dream: Reflect now, and queue the summary and cards.
  pending: List the waiting patches.
  show: Show a patch with its diff.
  review: Go through the waiting patches.
  approve: Apply a patch, after a backup.
  reject: Reject a patch. It is not offered again.
  revise: Rewrite a patch your way, or give it other profiles.
  undo: Take an applied patch out again.
  reopen: Make a closed patch wait again.
  import: Take patches from a JSON file.
  restore: Propose to put a skill back as a backup has it.
  issues: List every issue.
  why: Show the evidence behind a patch or an issue, found by id or by words.
  done: Say that you mended an issue by hand.
  mute: Stop hearing of an issue.
  unmute: Hear of an issue again.
  history: Show each skill's changes, growth and backups.
  report: Write the report as one HTML page.
  status: Show the last and next dream, the channels and the queue.
  group_chat: "Chat (also from the environment, as in DREAMBOT_WECOM_SECRET)"
  teach: Make a patch of a lesson in your own words.
  lessons: List what the agent has learnt, and whether it keeps to it.
  group_propose: Propose
  forget: "Erase what was quoted from an issue or a conversation."
  owner: "List the people who talk to the agent, or say which is you."
  scope: "Change where a waiting or applied lesson holds."
  stop: "Give a lesson a stop, change it, or take it away."
  share: "Offer a project's lessons as a patch to its AGENTS.md or CLAUDE.md."
  fix: "Ask for an issue's patch now."
  pause: "Stop dreaming and posting for some days."
  resume: "End a pause."
option:
  config: "The settings file. Default: $DREAMBOT_CONFIG, else ~/.config/dreambot/config.yaml."
  version: Print the version.
  json: Print JSON.
  hours: "How far back to read. Default: window_hours."
  patch: "41, #41 or patch-041"
  why: A patch (41), an issue (issue-7), or words to look for
  wish: What to change; - reads it from standard input.
  import_file: One patch, a list, or an object with "patches".
  profile: "A profile's name, or all. Default: the first."
  backup: A backup's number, from `dreambot history`.
  skill: Only this skill.
  out: "Default: report.html in the state folder."
  recoveries: Put what worked next in the JSON too. The table always shows it.
  dry_run: Show what would be sent to the model; send and store nothing.
  if_due: Do nothing unless the schedule calls for a dream.
  http: Serve over HTTP at /mcp, with mcp.token as the bearer token.
  summary: For a group that gets the summary and no cards.
  remove: Remove this paired approver or chat.
  language: "Default: from the locale."
  hermes_home: "Default: $HERMES_HOME, else ~/.hermes."
  timezone: "Such as Asia/Shanghai. Default: Hermes's, else the machine's."
  chat_url: "A relay for Telegram, or a private WeCom server (wss://… for a robot)."
  no_model: Use no model.
  service: "Install and start the service: a systemd user unit, or a launchd job on macOS. With existing settings, do only that."
  connect: "Install the plugin or hooks in each profile."
  remove_plugin: Take the plugin out again.
  check: Try the credentials first.
  force: Replace existing settings, keeping a copy.
  yes: Ask nothing.
  session: "A conversation's id, as shown beside a quote."
  issue: "7, #7 or issue-007"
  project: "Only in this project's folder, or `any`."
  person: "Only for this person: an id such as telegram:1001, `owner`, or `everyone`."
  until: "Its last day, as YYYY-MM-DD, or `never`."
  stop: "Stop, once, a command that holds these words."
  stop_file: "Stop, once, a change to a file whose path holds these words."
  stop_tool: "Stop, once, a call of this tool."
  unless: "Unless the command also holds these."
  unless_ran: "Unless these were run before it."
  unless_said: "Unless your request holds these."
  since_edit: "--unless-ran counts only until a file is edited."
  remove_stop: "Take the stop away, and keep the lesson."
  no_stop: "Approve the lesson without its stop."
  shared_project: "The project's folder."
  shared_file: "Default: CLAUDE.md if it is the only one there, else AGENTS.md."
  agent_home: "Read {agent} too, from this folder, such as {usual}."
  days: "How many days."
demo:
  later_night: "A week later: did it hold?"
  approve: Approve it?
  you: you
  next: "That was the real pipeline, with no model, on invented logs that are now deleted.\nFor your own agents: dreambot init"
  research_skill: "1. Find sources with `web_search`.\n2. Summarise them, with links."
  nginx_skill: |-
    1. Add the route with `python add_route.py SITE`.
    2. Reload nginx.
  look_up: "Look up what is new in {topic}."
  done: Here is what I found.
  fetch: Summarise this article.
  retrying: I will try other headers.
  correction: No, stop retrying curl.
  edit_nginx: "Add the item route to {site}."
  run_script: Run the export script.
  morning: "Overnight it reads the logs, and finds what keeps failing"
  itself: "the demo"
  verdict_headings: Fault|Conversations that failed before|Since|Verdict
  failed: "{tally.failures} of {tally.chances}"
  fixed: "Fixed: the tool itself was seen to work, too often for luck."
  worked_around: "Worked around: the agent goes another way, and the thing is still missing."
  still_exists: "Still happening: nothing was changed, and it failed again."
  unverified: "Too early to tell: nobody did that work again, and silence proves nothing."
  teach: "You say it once, for Hermes and Claude Code"
  stop: "Claude Code is about to commit"
  lesson: "Run make lint before each commit."
  stopped: "🛑 {command}  stopped: {lesson}"
  ran: "✓  {command}"
