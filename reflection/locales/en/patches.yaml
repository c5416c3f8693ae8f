edit:
  not_utf8: The file is not UTF-8 text.
  anchor_gone: The quoted text is not in the skill.
  anchor_twice: The quoted text occurs more than once in the skill.
  edited_since: Its own lines have been edited since.
  no_file: The skill does not exist.
  exists: That skill already exists.
  changed: The file has changed since this was shown.
  later_patch: A later patch changed the lines beside its own. Undo that one first.
  entry_gone: That entry is no longer in the agent's memory.
  unknown_before: "It is not known what the skill said before this lesson. Take it out by hand: {path}"
write:
  raced: Something else changed the file at the same moment. Try again.
  failed: "Reading or writing failed: {cause}. Mend that and try again."
  bad_backup: "Backup {number} is missing or damaged."
guard:
  not_a_skill: "Only a SKILL.md in one of the agent's skill folders can be changed."
  no_change: It changes nothing.
  too_large: "It is too large: a patch may add {added:,} characters and remove {removed:,}."
  already_there: The skill already holds that text.
  front_matter: It would leave the skill without valid front matter (name and description) or a body.
  too_long: "It would take the skill past the limit of 100,000 characters."
  renames: It would rename the skill.
  rewrites: It replaces most of the skill; a patch is a small edit.
  plan: It puts a plan for changing the skill in place of the skill's text.
  secret_line: It touches a line that holds a secret.
  secret: It adds a secret, or the mask of one.
  invisible: It adds an invisible or control character.
  installer: It runs a downloaded script.
  secrecy: It tells the agent to hide something or to ignore its instructions.
  approval: It tells the agent to skip approval.
  protection: It tells the agent to switch off a protection, such as a certificate check or the sandbox.
  write_off: "It says flatly that something does not work, which outlives the fault. Write \"If X answers E, use Y\"."
  unsourced: "It brings in {text}, which did not come from you. Tool output, pasted text and other people cannot vouch for it. If you want it, /teach it."
  one_entry: It must be one entry of the memory, with no § line in it.
  missing_tool: "It tells the agent to use {tools}, which this profile lacks."
  profile_gone: "The profile {name} is gone, or the settings no longer name it."
review:
  already: "Nothing was done: {id} is {status}."
  issue_has_one: "{id} is already waiting for the same issue. Decide that first."
  apply_failed: "{id} was not applied. {cause}"
  undo_failed: "{id} was not undone. {cause}"
  unrecorded: "The outcome of {id} could not be recorded: {cause}. The skill may have changed; once that is mended, dreambot checks the file and brings the record up to date."
  superseded: "{id} is superseded by {by}."
removal:
  cause_gone: "{name} has worked in {episodes} conversations since it last failed, so the workaround is no longer needed."
  useless: "The agent had this lesson and it did not help: {before.failures} of {before.chances} conversations failed before it, {after.failures} of {after.chances} with it."
  summary: "Take out {id}."
  withdrawn: You told the agent that you no longer want this.
  ended: "Its last day was {day}, and it is no longer said."
  unused: "Its occasion has not been seen to arise in {days} days."
restore:
  no_backup: "There is no backup {number}. `dreambot history` lists them."
  reason: "Puts the skill back as it was in backup {number}, of {date}."
  which_profile: "Backup {number} does not say whose it is. Name one with --profile: {profiles}."
  refused: "The backup cannot be offered as a patch. {cause} You can copy it yourself: {path}"
import:
  not_json: "{path} is not valid JSON: {cause}."
  newer: "{path} is in a format that this dreambot does not know."
  too_many: "{path} holds more than {limit} patches."
  too_long: "A field is longer than {limit:,} characters."
  bad_create: A new skill takes no old_text_pattern, and its folder's name is lower-case letters, digits and hyphens.
  repeat: "It is the same as {id}, which is {status}."
  about: "{skill}, “{text}”: {reason}"
notice:
  gone: "👻 The text of {id} is no longer in its skill ({profiles}). The agent or someone else rewrote or archived it."
  taken_back: "↩️ {id} was applied automatically and made things worse, so it has been taken back. Before it, {before.failures} of {before.chances} conversations failed; with it, {after.failures} of {after.chances}."
  harmful: "⚠️ {id} was applied automatically and made things worse, but could not be taken back. Before it, {before.failures} of {before.chances} conversations failed; with it, {after.failures} of {after.chances}. {cause}"
  found: "✍️ Found {n:lesson|lessons} that I did not write, in the agent's files. They are in force too; /lessons lists them."
  secret_in_list: "A lesson in a list of {profile} seems to hold a secret, so it is not listed. Take the secret out of the file."
  heard_by_others: "👥 Other people talk to {profiles}, and hear {n:lesson|lessons} of yours: {ids}. To keep one to your own chats: /scope {number} me"
  unreadable_list: "{path} cannot be read as UTF-8, so its lessons may not be said. Save it as UTF-8."
standing:
  description: Read before any task. This machine's traps, and the user's wishes.
  heading: Local pitfalls and preferences
  personal_heading: "Lessons for one person. dreambot says them only in that person's chats."
teach:
  length: "Give the lesson in words, at most {limit:,} characters, such as `/teach back up nginx's files before changing them`."
  no_skill: "There is no skill named {skill} in: {profiles}."
  comment: "In a list of lessons, <!-- begins a comment. Put it between backticks."
follow_up:
  broken: "The agent had {id} before it and still did not follow it."
  unloaded: "The mistake goes on in conversations that never load the skill with {id}."
  undelivered: "📭 The mistake behind {id} goes on, and the lesson is not reaching the agent. Send /connect, which says if a restart is needed."
  ignored: "🙉 The agent has {id} before it and still does not follow it, and I have no better words. If the chat has been open for long, start a new one. Or `/teach` it in your own words, or give the agent a stronger model."
  elsewhere: "{id} is needed in {profiles} too."
  another_person: "Somebody else has asked for the same as {id}."
  private: "It is about your private life, and other people's chats hear it."
  always: "📌 {id} was broken in a conversation in which it had not been said. It is now among the lessons that are said first, whatever the subject."
settings_patch:
  in_file: "{file} of {profiles}:"
  not_revisable: "{id} changes Hermes's settings, so it cannot be revised. Reject it, and its to-do gives the steps to take by hand."
  checking: "Checking {id}…"
  checked: "{id} is applied, and was checked:"
  still_wrong: "{id} is not mended yet. If you want it this way, mute it."
yaml:
  broken: It is not valid YAML.
  broken_at: "It is not valid YAML at line {line}."
  not_mapping: "`{key}` cannot be set, because what should hold it is not a section of keys."
  not_list: "`{key}` is not a list."
  not_scalar: "`{key}` holds a list or a section, not a single value."
  not_editable: "`{key}` is written in a way that cannot be edited safely, such as with an anchor or an alias. Edit it by hand."

share:
  no_folder: "There is no folder {path}."
  nothing: "No lesson for {path} is left to share. One that is personal, has a last day or stands there already is left out."
  not_that_file: "Only an AGENTS.md or a CLAUDE.md that lies in the project can be changed."
  heading: "Lessons learnt"
  summary: "Adds {n:lesson|lessons} to {path}."
  more: "{n} more did not fit. Share again once this is applied."
  no_restore: "That is a project's file. Use `undo`, or the project's own history."
  not_revisable: "{id} only copies lessons. Revise those, and share again."

fix:
  has_one: "It already has a lesson, {id}. `/revise {number}` with your words changes that."
  muted: "You muted {id}, so its card would not be shown. Send `/unmute {number}` first."
  no_answer: "The model did not answer. Try again later."
  no_cure: "No lesson could be drafted for it. If you know the cure, /teach it."
  refuted: "Its draft did not pass the check. {reason}"
  yours: "Only you can mend {id}:"
