edit:
  not_utf8: The skill is not UTF-8 text.
  anchor_gone: The quoted text is not in the skill.
  anchor_twice: The quoted text occurs more than once in the skill.
  edited_since: Its own lines have been edited since.
  no_file: The skill does not exist.
  exists: That skill already exists.
  changed: The skill has changed since this was shown.
  later_patch: A later patch changed the lines beside its own. Undo that one first.
write:
  raced: Something else changed the skill at the same moment. Try again.
  failed: "Reading or writing failed: {cause}. Mend that and try again."
  bad_backup: "Backup {number} is missing or damaged."
guard:
  not_a_skill: Only a SKILL.md in one of Hermes's skill folders can be changed.
  no_change: It changes nothing.
  too_large: "It is too large: a patch may add {added:,} characters and remove {removed:,}."
  already_there: The skill already holds that text.
  front_matter: It would leave the skill without valid front matter (name and description) or a body.
  too_long: It would take the skill past Hermes's limit of 100,000 characters.
  renames: It would rename the skill.
  pitfalls_full: "local-pitfalls is full ({cap:,} characters). Remove a lesson from it first."
  rewrites: It replaces most of the skill; a patch is a small edit.
  plan: It puts a plan for changing the skill in place of the skill's text.
  secret_line: It touches a line that holds a secret.
  secret: It adds a secret, or the mask of one.
  invisible: It adds an invisible or control character.
  installer: It runs a downloaded script.
  secrecy: It tells the agent to hide something or to ignore its instructions.
  approval: It tells the agent to skip approval.
  write_off: "It says flatly that something does not work, which outlives the fault. Write \"If X answers E, use Y\"."
  unsourced: "It brings in {text}, which neither you, the skill nor a call that worked had used."
review:
  already: "Nothing was done: {id} is {status}."
  issue_has_one: "{id} is already waiting for the same issue. Decide that first."
  apply_failed: "{id} was not applied. {cause}"
  undo_failed: "{id} was not undone. {cause}"
  unrecorded: "The outcome of {id} could not be recorded: {cause}. The skill may have changed; once that is mended, dreambot checks the file and brings the record up to date."
removal:
  cause_gone: "{name} has worked in {episodes} conversations since it last failed, so the workaround is no longer needed."
  useless: "The lesson was loaded and did not help: {before} failed before it, {after} with it."
  summary: "Take out {id}."
restore:
  no_backup: "There is no backup {number}. `dreambot history` lists them."
  reason: "Puts the skill back as it was in backup {number}, of {date}."
import:
  not_json: "{path} is not valid JSON: {cause}."
  newer: "{path} is in a format that this dreambot does not know."
  too_many: "{path} holds more than {limit} patches."
  too_long: "A field is longer than {limit:,} characters."
  bad_create: A new skill takes no old_text_pattern, and its folder's name is lower-case letters, digits and hyphens.
  repeat: "It is the same as {id}, which is {status}."
notice:
  gone: "👻 The text of {id} is no longer in its skill ({profiles}). Hermes or someone else rewrote or archived it."
  taken_back: "↩️ {id} was applied automatically and made things worse ({before} → {after}), so it has been taken back."
  harmful: "⚠️ {id} was applied automatically and made things worse ({before} → {after}), but could not be taken back. {cause}"
