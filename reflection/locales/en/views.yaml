card:
  title: "{id} · {name}"
  standing: standing lessons
  why: "Why:"
  doubt: "A second reading had a doubt:"
  bypass: "⚠️ This switches off a protection:"
  bundled: "⚠️ A bundled skill: Hermes stops updating it while this edit is in place."
  hub: "⚠️ A hub skill: its next update will overwrite this edit."
  linked: This file is a link; the file that it points to is changed.
  automatically: auto-apply
  second_offer: "You rejected {id} for this, and have had to step in several times since. Reject this one too, and you will not be asked again."
  unchecked: "⚠️ Not checked: the second reading gave no usable answer."
  caution: "⚠️ These are your own words, so they are allowed. Please be sure: {what}"
  settings: Hermes's settings
  by_hand: "by hand"
  project: "a project's instructions"
grounds:
  said: "Why: you said so in {n} conversations."
  said_once: "Why: you said so."
  cure: "Why: this was seen to work in {n:conversation|conversations}."
  routine: "Why: the same steps were done by hand in {n} conversations."
  cause: "Why: the same cause showed in {n} conversations. This cure has not been seen to work yet."
  stepped_in: "Why: you had to step in, in {n} conversations."
  stepped_in_once: "Why: you had to step in."
  by_another: "Why: {name} said so, in {n:conversation|conversations}. These are not known to be your words."
  mended_afterwards: "Why: it failed this way in {n} conversations. Here the agent had to go back and mend it:"
effect:
  next_turn: "⏱ From the agent's next turn, in open chats too."
  with_failure: "⏱ When the skill is next loaded, and at once whenever this error comes up."
  after_restart: "⏱ The plugin still needs one restart of Hermes. From then on, in open chats too."
  unconnected: "⏱ Only if the agent chooses to load local-pitfalls, and in an open chat not before `/new`. Connect (`/connect`) adds a small plugin to Hermes that says it in every conversation."
  skill: "⏱ When the agent next loads this skill. A chat that has already loaded it needs `/new`."
  listing: "⏱ In new conversations (`/new`), after Hermes has been restarted and lists the change."
  memory: "⏱ In new conversations. An open chat keeps the old memory until `/new`."
  plugin_failing: "⏱ The plugin is failing, so only if the agent chooses to load local-pitfalls. Connect (`/connect`) installs it again, and `/status` shows the error."
  settings: "⏱ Once each profile's Hermes has been restarted. After you approve, Hermes is asked whether it has the tool."
  unheard: "⏱ Hermes does not pass on what the plugin says, so only if the agent chooses to load local-pitfalls. `/status` shows why."
  with_subject: "⏱ From the agent's next turn, whenever its subject comes up."
  disabled: "⏱ Only once this skill is no longer disabled."
  personal_unconnected: "⏱ Only through the plugin, which is not working. Connect (`/connect`) installs it, and `/status` shows its state."
  project: "⏱ Once you commit it, for everyone whose agent reads that file."
  still_unconnected: "⏱ Said in every chat once you `/connect`."
source:
  import: Imported from a file.
  hermes: Hermes proposed this itself. Your answer also takes it out of Hermes's own queue.
  revision: Revised at your request.
  removal: Removes an earlier lesson.
  restore: Restores a backup.
  teach: You taught this.
  merge: Makes room in the standing lessons.
  follow_up: Follows up an earlier lesson.
  scope: "Changes where a lesson holds."
  hand: "Found in the file: you or the agent wrote it there."
  stop: "Changes only this lesson's stop."
  share: "You asked to share this project's lessons."
outcome:
  pending: is waiting for a decision again.
  applied: "✅ Applied, {time} · {by}"
  undone: "↩️ Undone, {time} · {by}"
  rejected: "❌ Rejected, {time} · {by}"
  stale: "⚠️ Stale: it no longer fits the file, and nothing was written."
  expired: "⌛ Expired without an answer."
  superseded: "✏️ Replaced by {id}."
  in_hermes: Decided in Hermes's own queue.
  dropped: Dropped, since it did not pass its check.
  gone: "👻 Its text is no longer in the skill."
  reason: "Reason: {reason}"
  problem: "⚠️ {profiles}: {problem}"
  partly_applied: "✅ Applied to {done} of {total} files, {time} · {by}"
  brought_back: "In force again: {ids}"
lesson:
  reached: "reached the agent in {n:conversation|conversations}"
  not_reached: not yet seen to reach the agent (counted each night)
  kept: "; kept in {kept} of {judged}, as judged by the model"
  place: "{id} · {name} · {profiles}"
  disabled: "not said in {profiles}, where its skill is disabled"
  unclear: "not said, since the comment after it cannot be understood"
  ended: "ended, and no longer said"
  linked: "not said in {profiles}, whose list is a link to a place outside its home"
  missed: "; needed in {n} that it did not reach"
figures:
  failures: "{times:failed call|failed calls} in {episodes:conversation|conversations} ({profiles})"
  conversations: "Seen in {episodes:conversation|conversations} ({profiles})"
  before_after: "Conversations that tried it and failed: {before.failures} of {before.chances} before, {after.failures} of {after.chances} since"
  since_patch_left: "Since the patch left: {tally.failures} of {tally.chances}"
  with_lesson: "Where {id} reached the agent: {tally.failures} of {tally.chances}"
  worked_next: "What worked next:"
  todo: "To do:"
  no_patch: "Why it has no patch:"
  suggested: "The model suggests this, and nobody has tried it: {cure}"
no_patch:
  answered: "{id} was offered for it and is {status}. /reopen brings it back."
  one_off: It happened in one conversation. It may earn a patch if it happens again, or you can /teach one.
  ordinary: It looks like ordinary work, such as a test that fails on the way to passing. If it is not, /teach the cure.
  declined: "The model saw no edit worth making. It is asked again at {episodes} conversations. {reason}"
  refused: "Its draft was refused, and is tried again at {episodes} conversations. {reason}"
  refuted: "Its draft did not pass the check, and is tried again at {episodes} conversations. {reason}"
  repeated: "Its draft was the same as {reason}. It is tried again at {episodes} conversations."
  muted: You muted it. /unmute lets it be drafted for again.
  disabled: patches.enabled is off in the settings.
  stopped: It has stopped, or you marked it as mended. It may earn a patch if it comes back.
  denied: You or a safety rule refused the call, and a way round a refusal is never taught.
  no_model: With no model, a patch needs one substitution seen to work in two conversations. Set a model, or /teach the cure.
  nothing_lasting: The model saw nothing lasting to learn from it. It looks again when it has happened twice as often.
  no_grounds: A patch needs your words, a cure seen to work, or the same cause in three conversations.
  unread: No model has named a cure for it yet. You can /teach one.
  in_line: "It waits its turn: a night's budget and the number of waiting cards are limited."
  known_cure: " The model suggests: {cure}"
  outage: "No lesson can mend this. Its to-do says what to do."
unnamed:
  module: "(unnamed)"
  error: an error
  tool: a tool
  other: a program
  job: "(unnamed)"
speaker:
  owner: "you"
  unknown: "someone"
caution:
  installer: "it runs a downloaded script."
  secrecy: "it may be read as keeping something from you."
  approval: "it may be read as skipping an approval."
  protection: "it may switch off a protection."
  write_off: "it writes something off, and will stay after that is mended."
related:
  conflicts: "⚠️ It conflicts with {id}, which stays in force. `/revise {number}` or `/undo {number}` changes that one:"
  close: "It is close to {id}, which stays in force:"
scope:
  you: "only in your chats"
  person: "only in chats with {name}"
  everyone: "for everyone who talks to it"
  project: "in the project {name}"
  until: "until {day}"
  same: "{id} already has that scope."
  holds_already: "{id} already says that."
  in_a_skill: "A skill is read by whoever loads it, so only a standing lesson can be limited to a person, a project or a date. Teach it as one, and undo the other."
  must_stand: "It rests on one person's words, so it must be a standing lesson. Anyone's chat can load a skill."
  several: "{id} holds several lessons. Edit their lines in the file."
  what: "Say what is to change: --profile, --project, --person or --until."
  bad_person: "Give the person as owner, everyone, or an id such as telegram:1001. `dreambot owner` lists the people."
  bad_date: "Give the last day as YYYY-MM-DD, or never."
  past: "{day} is in the past."
  bad_project: "Give a project's folder or name: at most {limit} characters, with no <, >, ; or --."
  unclear: "The comment after {id} cannot be understood. Correct it in the file first."
  before: "Changes where {id} holds. Before: {scope}"
stop:
  begins: "🛑 It also stops such a call once, and reminds the agent. A retry goes through:"
  ends: "🛑 The lesson stays, and this is no longer stopped:"
  plain: "{calls}"
  with_excuses: "{calls}, unless {excuses}"
  either: ", or "
  or: " or "
  tried: "In the last {days} days it would have stopped {stops} of {calls:call|calls}."
  never: "In the last {days} days it would have stopped none of {calls:call|calls}."
  impossible: "No call can be stopped in {profiles}: only the lesson's words reach that agent."
  needs_plugin: "It can stop nothing until the plugin works (profile {profiles}): see `/status`."
  record: "; stopped {stopped:call|calls}, and the agent changed course after {heeded}"
  no_record: "; has stopped no call yet"
  summary: "A stop for {id}"
  summary_off: "No more stop for {id}"
  overridden: "It stopped {stopped} calls, and the agent went ahead with {overridden} of them. To narrow it instead, press Revise and say when it should let a call through."
  bad_words: "A stop needs the words of a command, a file or a tool: a few phrases, each on one line and of at most {limit} characters."
  misses: "That stop would have caught nothing in the conversations that the lesson comes from."
  too_often: "That stop would have fired on {stops} of {calls} calls in the last {days} days. Name the call more exactly, or say what excuses it."
  no_lesson: "{id} is not a lesson that the plugin says, so it cannot have a stop."
  changed_since: "Nothing was done: {id} has been taken out, or its stop has changed since."
  nothing_else: "{id} is only a stop. Approve it or reject it."
  what: "Give either the stop, such as --stop \"git push\", or --remove."
  half: "--unless and the like need --stop, --stop-file or --stop-tool, and --since-edit needs --unless-ran."
stop_clause:
  commands: "a command with {words}"
  files: "a change to a file whose path has {words}"
  tools: "a call of {words}"
  unless: "it has {words}"
  unless_ran: "{words} was run before it"
  since_edit: "{words} was run since the last edit"
  unless_said: "you have just said {words}"

reach:
  skill: "⏱ {agent}: when it next loads this skill."
  block: "⏱ {agent}: from its next conversation, through a marked part of {file}."
  naming_its_project: "⏱ {agent}: from its next conversation, through {file}. It reads this in every project, and is told for which one it holds."
  needs_hooks: "⏱ {agent}: from its next conversation. Until you connect its hooks (`/connect`), it reads this in every project, and is told for which one it holds."
  next_turn: "⏱ {agent}: from its next turn."
  with_subject: "⏱ {agent}: from its next turn, in that project or when the subject comes up."
  with_failure: "⏱ {agent}: when the skill is next loaded, and whenever this error comes up."
  cut_off: "⚠️ It does not reach {agent} now. `/status` shows why."
  not_in_private: "⚠️ It does not reach {agent}, which cannot keep a lesson to one person's chats."
  crowded: "⚠️ {agent} has no room for all its lessons in {file}. The general and the lately needed ones go first."
  leaving: "⏱ {agent}: from its next conversation."

need:
  plugin_absent: "The plugin is not in {profiles}"
  plugin_not_enabled: "The plugin is off in {profiles}"
  plugin_needs_restart: "The plugin of {profiles} waits for a restart"
  plugin_failing: "The plugin of {profiles} is failing"
  plugin_unheard: "The plugin of {profiles} is not heard"
  owner: "Which of the agent's users is you?"
  in_queue: "{n} more in Hermes's own queue"

need_kind:
  plugin: "Connect"
  returned: "It is back"
  patch: "Approve?"
  todo: "To do"
  unfinished: "Partly written"
  broken: "Not followed"
  unheard: "Not arriving"
  owner: "Question"
  in_queue: "Elsewhere"

need_action:
  connect: "`/connect`"
  restart: "`hermes gateway restart`"
  status: "`/status` says why"
  patch: "`/approve {number}` or `/reject {number}`"
  todo: "Follow its steps, then `/done {number}`"
  returned: "`/fix {number}` or `/mute {number}`"
  unfinished: "Mend the cause, then `/approve {number}`"
  broken: "`/revise {number}`, `/stop {number}` or `/undo {number}`"
  unheard: "`/status`, or `/why {number}`"
  owner: "`/owner`"
  in_queue: "Decide them there"
