model_status:
  ok: model ok
  partial: model's review incomplete
  failed: model failed
  none: no model
card:
  in_profiles: "In {profiles}:"
  todo_title: "🔧 {id} · {title}"
  muted: "🔕 Muted"
  done: "✅ Marked as mended. Later nights will show whether it held."
  private: "It is private, so it is shown to approvers only. Send /pending to me directly."
  todo_steps: "To mend it:"
  memory: the agent's memory
  profiles: "for {profiles}"
  confidence: "confidence {level}"
  cleared: "✅ It is no longer failing."
  erased: "Its conversations were deleted or forgotten, and what came of them is erased."
button:
  approve: ✅ Approve
  reject: ❌ Reject
  undo: ↩️ Undo
  why: Why
  revise: Revise
  reopen: Reopen
  retry: Try again
  done: ✅ Done
  mute: 🔕 Mute
  unmute: Unmute
  connect: "🔌 Connect"
  all_profiles: For all
  only: "Only {profile}"
  only_first: First only
  only_me: "Only me"
  everyone: "Everyone"
  no_stop: "Words only"
  all_agents: "For all my agents"
reason:
  wrong: Wrong
  wrong_skill: Wrong file
  too_wordy: Too wordy
  one_off: One-off
issue:
  done: "{id} is marked as mended. Later nights will show whether it held."
  mute: "{id} is muted. It is still counted."
  unmute: "You will hear of {id} again."
  muted: muted
digest:
  issue: "{mark} {id} {title} · {times}× · {status}"
  more_issues: "…and {n} more, in the report."
  issues_hint: "For the evidence: `/why {id}`"
  no_issues: No recurring issue so far.
  skill: "{skill} ({profile}) · {size:,} bytes, {growth:+,} from patches"
  apply: "{time} {id} applied · {by} · {growth:+} bytes"
  undo: "{time} {id} undone · {by} · {growth:+} bytes"
  backup: " · backup {number}"
  no_such_history: No skill of that name has been changed.
  more_skills: "…and {n} more. For one of them: `/history NAME`"
  no_history: No skill has been changed yet.
  running: The service is running.
  not_running: "The service is not running. Start it with `dreambot init --service`, or `dreambot run`."
  last_dream: "Last dream: {time} ({model})"
  no_dream: No dream yet.
  next_dream: "Next dream: {time}"
  queue: "Waiting: {patches_waiting:patch|patches} for you"
  tokens: "Tokens: {tokens_last_dream:,} in the last dream, {tokens_30_days:,} in 30 days"
  channel_ok: "{channel}: ok"
  channel_idle: "{channel}: not connected"
  channel_problem: "⚠️ {channel}:"
  warnings: "From the last dream:"
  nothing_matches: "No issue or patch holds those words. `/issues` lists what keeps going wrong."
  also_matches: "Also: {ids}"
  checked: A second reading found nothing against it.
  no_lessons: No lesson has been approved yet. You can give one with /teach.
  lessons_hint: "To undo one: `{undo} {number}`"
  more_lessons: "…and {n} older ones, in the report."
  orphans: "Backups that the database does not know:"
  orphan: "backup {number} · {name} · {patch}"
  unread: "Still to be read by the model: {conversations_unread:conversation|conversations}, with {messages_unread:message|messages} of yours"
  plugin: "{profiles}: {state}"
  why_what: "Add an id or some words, such as `/why 41`, `/why issue-7` or `/why nginx`."
  private: "That is private, so it is shown to approvers only. Ask me directly."
  unsent: "Still to be sent: {posts_waiting:post|posts}"
  need: "• {kind}: {words}\n  {action}"
  settled: "Solved, taught, rejected or muted: {n} more. See `/issues all`."
  all_settled: "Nothing is open. `/issues all` lists what is settled ({n})."
menu:
  dream: Reflect now
  pending: Patches that wait for you
  issues: What keeps going wrong
  history: Changes to skills
  report: The full report, as a page
  status: How dreambot is doing
  help: Every command
  lessons: What the agent has learnt
  teach: Teach the agent a lesson
chat:
  which_stop: "Name one lesson and its stop: /stop 41 git push --unless-ran make test, or /stop 41 --remove"
  which_scope: "Name one lesson, and where it is to hold: /scope 41 me, /scope 41 everyone, /scope 41 all, /scope 41 2030-01-31, /scope 41 --project shop"
  help: |-
    Write as you would to a colleague:
    “approve 41, reject 42”, “approve all”
    “remember: back up before editing nginx”
    “what is wrong with the backup job?”
    “forget the one about tables”
    “pause a week”

    Decide
    /pending – what waits for you
    /approve 41, /reject 41 too long
    /revise 41 shorter – /cancel drops it
    /undo 41, /reopen 41

    Teach
    /teach WORDS, /lessons
    /stop 41 git push – hold that call back once
    /scope 41 me – or everyone, a last day
    /profiles 41 all – which agents
    /share DIR – put a project's lessons in it
    /connect – install the plugin and hooks

    Issues
    /issues, /why 41 or WORDS – the evidence
    /fix 7 – draft its patch now
    /done 7, /mute 7, /unmute 7, /forget 7

    Other
    /dream, /report, /history, /status
    /pause, /resume, /owner, /pair CODE
  help_for_strangers: "I am dreambot. To pair with me, run `dreambot pair` on the server and send me the line that it prints."
  one_at_a_time: "Name one at a time. Nothing was done."
  paired_approver: Paired. You are an approver. This chat still gets summaries only; cards go to your own chat with me.
  hint: Send /help for the commands.
  not_approver: Only an approver can do that. To become one, run `dreambot pair` on the server.
  summary_only: This chat gets summaries only. Send that to me directly.
  too_fast: Too many commands. Wait a minute.
  too_long: "That is longer than {limit} characters."
  too_old: That was sent while I was offline, so I did not act on it. Send it again if you still want it.
  failed: "That failed: {cause}. Nothing is lost; try again once it is mended."
  wrong_code: That code is wrong, used or out of date. Run `dreambot pair` for a new one.
  too_many_codes: Too many wrong codes. Try again in an hour.
  paired_chat: Paired. You are an approver, and summaries and cards will come to this chat.
  paired_summary_chat: Paired. This chat will get the nightly summary and no cards.
  bad_hours: "Give the hours as a number from 1 to {limit}, such as `/dream 24`."
  dreaming: "🌙 Dreaming. The summary follows."
  joining: "🌙 A dream is already under way. You will get its summary."
  dream_failed: "⚠️ The dream failed, so there is no summary. `dreambot doctor` can tell you more."
  job_failed: "⚠️ That did not work."
  busy: I am still working on the last one.
  timed_out: "It was stopped after {hours} hours."
  killed: The process was killed, perhaps for lack of memory.
  none_waiting: No patch is waiting.
  more_waiting: "{n} more wait behind these. Decide some, then send /pending again."
  revising: "Revising {id}. The new card follows."
  ask_wish: "What should change in {id}? Your next message within {minutes} minutes is the wish, unless it is `cancel`. Later, send `/revise {number} shorter`"
  ask_wish_in_group: "What should change in {id}? Within {minutes} minutes, mention me or reply to this with your wish, or with `cancel`. Later, send `/revise {number} shorter`"
  cancelled: All right. I am not waiting for a wish.
  teaching: Noted. The card follows.
  which_profiles: "Name one patch and its profiles, such as `/profiles 41 all` or `/profiles 41 default`. There are: {known}."
  what_to_teach: "Add the lesson, such as `/teach Back up nginx.conf before editing it`."
  which_project: "Name the project's folder, such as `/share ~/src/shop`."
  none_shown: "No card that this chat has been shown is waiting. /pending sends those that are."
  id_or_place: "{number} could mean {id} or {other}, so nothing was done. Put the word first, and then the number on the card."
  no_such_card: "The last cards here were {n} in all, so nothing was done. /pending sends them again."
  contradiction: "That both approves and rejects one card, so nothing was done."
people:
  approver: approver
  chat: summary and cards
  summary_chat: summary only
  nobody: Nobody yet. Run `dreambot pair`.
  in_settings: "{id} is named in the settings file. Take it out there, and restart the service."
  unknown: "There is no paired approver or chat with the id {id}."
  removed: "Removed: {ids}."
service:
  already_running: dreambot is already running on this state folder.
  started: "started, with: {channels}"
  stopped: stopped
  bad_proxy: "The proxy cannot be used. In ALL_PROXY and HTTPS_PROXY, its address must start with http://, https://, socks5:// or socks5h://."
  dropped: "A message could not be built and was dropped ({cause}). The log has the details."
  no_channel: started with no chat; it will dream and write reports
web:
  unreachable: "{host} cannot be reached ({cause})."
  status: "{host} answers HTTP {status}. Check the address and its credentials."
  not_json: "{host} does not answer with JSON. Check the address."
ids:
  nothing_else: "Give only ids, such as `3 4`. Nothing was done."
  ambiguous: "A number there could be an id or part of your words, so nothing was done. Put a colon after the ids: `3 4: too long`, or `3: 4 steps are too many`."
  not_the_quoted: "You replied to {id} but began with another number, so nothing was done. Begin with the id and a colon, or send it without replying."
  stopped: "⚠️ Stopped at {id}: {cause}"
  untried: "Not tried: {ids}"
plain_words: # each word works without a slash, whatever the language is set to
  approve: approve
  reject: reject
  undo: undo
  reopen: reopen
  revise: revise
  done: done
  mute: mute
  unmute: unmute
  cancel: cancel
  fix: "fix"
  why: "why"
owner:
  title: "Which one is you?"
  why: "Several people talk to your agent. Only your words may correct its memory, and a lesson from anyone else names them."
  by_id: "For one with no button, send `/owner` and the id."
  none: "None of them"
  nobody: "Nobody has chatted with the agent yet, other than in a terminal."
  no_such: "Nobody of that id has talked to the agent. `/owner` lists those who have."
  is_none: "None of them counts as you."
  unknown: "Several people talk to the agent, and it is not known which is you. Say so with `dreambot owner`."
  is: "✅ You are: {names}"
forget:
  done: "Erased, and it will not be read again."
  lessons: "These lessons rest on it, and still stand: {ids}. `undo` takes one out."
  what: "Name one issue, such as `forget 7`, or one conversation, such as `forget --session ID`."
  working: "Erasing…"

pause:
  begun: "⏸ Paused until {time}: no nightly dream, and no message that you did not ask for. `resume` ends it."
  ended: "▶️ Not paused. The next dream reads what was missed."
  how_long: "Give 1 to {limit} days, such as `/pause 3 days` or `/pause a week`."

bare_words:
  help: "help ? hi hello"
  pending: "pending waiting"
  issues: "issues"
  lessons: "lessons"
  status: "status"
  report: "report"
  history: "history"
  dream: "dream"
  resume: "resume"

talk:
  help: "I did not follow that. Try “pending”, “remember: …” or /help."
  teach: "To teach the agent that, send it again after /teach or “remember:”."
  undo: "Take this lesson out? `{command}`"
  mute: "Hear no more of this? `{command}`"
  done: "Is this mended? `{command}`"
  fix: "Draft a patch for this? `{command}`"
  pause: "Pause for {days:day|days}? `{command}`"
  dream: "Reflect now? `{command}`"
  "yes": "Yes"
  revise: "Change this one? `{command}`"
