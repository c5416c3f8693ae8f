language:
  comma: ", "
  for_model: English
settings:
  no_profile: "There is no profile named {unknown}. These are read: {known}."
  url: "must be an address that starts with one of: {schemes}"
  credential: holds a space or a character that no key has; copy it again
  not_yaml: "{path}, line {line}: not valid YAML. Indent with spaces, follow each key with \": \", and put quotes around a value that starts with a symbol or holds ${{NAME}} inside brackets."
  twice: "{key} is given twice"
  unset: "The settings use ${{{name}}}, but {name} has no value in the environment or in the .env beside them."
  at_line: "{path}, line {line}: {problem}."
  path_start: "must start with /, ~/ or ${{NAME}}, or be relative to the settings file"
  path_characters: "holds a character that this system cannot use in a path"
  timezone: "is no time zone; write one such as Asia/Shanghai"
  not_a_folder: "{key}: {path} is a file, and a folder is needed."
  among_skills: "{key}: {path} is inside the skills folder {root}, where the agent would take dreambot's files for skills. Choose a folder outside it."
  model: "must be none, or a section with base_url, api_key and name"
  person: "must name a platform and an id, such as telegram:1001, with no space after the colon"
input:
  too_large: "{path} is larger than the limit of {limit:,} bytes."
  unreadable: "Cannot read {path}: {cause}."
  not_utf8: "{path} is not UTF-8 text. Save it as UTF-8."
  too_deep: "{path} is nested too deeply."
  not_patch_id: "Name a patch by its number: 41, #41 or patch-041."
  not_issue_id: "Name an issue by its number: 7, #7 or issue-007."
invalid:
  value_error: "{error}"
  extra_forbidden: no such setting
  missing: is missing
  model_type: must be a set of keys with values
  string_type: must be text
  string_unicode: is not valid Unicode text
  string_too_short: is empty
  int_parsing: must be a whole number
  int_type: must be a whole number
  bool_parsing: must be true or false
  dict_type: must be a set of keys with values
  path_type: must be a path
  literal_error: "must be one of {expected}"
  greater_than: "must be more than {gt}"
  greater_than_equal: "must be {ge} or more"
  less_than_equal: "must be {le} or less"
  too_short: "is empty"
scan:
  held_elsewhere: "{n} of {total:session|sessions} were held with another endpoint than their profile's present one, so they are counted but no model reads them. Set model in dreambot's settings to include them."
  broken: "The log of profile {profile} could not be read: {cause}."
store:
  newer: "{path} was written by a newer dreambot (format {found}; this one knows {known}). Upgrade dreambot. Nothing was changed."
  no_such: "There is no {id}."
forget:
  no_session: "No conversation has that id. `dreambot why` shows the id beside each quote."
renaming:
  followed: "🏷️ The profile {old} is now called {new}. Its counts, patches and lessons have followed."
  set_aside: "The profile that was called {old} before is gone. What was recorded of it is kept under {new}."
  still_named: "`summary_profiles` in the settings still names {old}. Change that to {new}."
  summary_profiles: "`summary_profiles` names {unknown}, but there is no such profile. If it was renamed, put its new name there."

cues:
  undo: "forget|undo|remove|take out|drop|delete"
  mute: "mute|stop telling|ignore"
  done: "i fixed|i have fixed|i mended|i installed|is done"
  fix: "fix|mend|repair|solve"
  teach: "always|never|from now on|in future|don't|do not|remember"
  pause: "pause|holiday|vacation|leave me alone"
  why: "why|what happened|what about|what's with|wrong with"
  pending: "waiting|to approve|need me|needs me"
  report: "week|better|report|cost|spent"
  lessons: "learn|lesson"
  status: "status|running|working|alive"
  issues: "issue|problem|going wrong"
