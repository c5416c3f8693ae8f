progress:
  reading: Reading the conversations
  drafting: Drafting and checking patches
  counting: Counting failed calls
  trying: "Trying the stop on the log"
label:
  denied: "{name} was not approved"
  blocked: "{name} is stopped by a safety rule"
  memory_full: "the agent's memory is full"
  mcp_down: "MCP server {name} is down"
  browser_down: the browser cannot start
  fake_ip: public sites are blocked as private addresses
  login_expired: "the login for {name} has expired"
  cron_skill_missing: "a scheduled job lacks the skill {name}"
  empty_search: "{name} finds nothing"
  rate_limited: "{name} hits a rate limit"
  tool_missing: "{name} is not enabled"
  antibot: "{name} gets anti-bot pages"
  command_missing: "{name} is not installed"
  module_missing: "module {name} is missing"
  package_missing: "package {name} cannot be found"
  broken_program: "{name} cannot start"
  bad_arguments: "{name} gets wrong arguments"
  http: "requests get HTTP {name}"
  not_configured: "{name} is not set up"
  timeout: "{name} times out"
  unreachable: "{name} cannot connect"
  disk_full: the disk is full
  permission: "{name} is denied permission"
  path_missing: "{name} is given missing paths"
  exception: "scripts raise {name}"
  other: "{name} fails"
  loop: "{name} is retried to no effect"
  correction: you had to correct the agent
  wish: a wish of yours
  request: a step that you keep asking for
  memory: the agent remembers something wrongly
  false_claim: the agent claimed what it had not done
  wrong_result: a wrong result passed for a success
  waste: steps are wasted
  routine: a routine is done by hand each time
  job_fails: "job {name} fails"
  job_stalled: "job {name} has stopped running"
  job_undelivered: "job {name} cannot deliver"
  job_empty: "job {name} produces nothing"
  unanswered: "messages on {name} get no answer"
  correction_by_others: "someone had to correct the agent"
  wish_by_others: "someone's wish"
  request_by_others: "a step that someone keeps asking for"
cause:
  blocked: "One of the agent's own safety rules refused the call."
  memory_full: "{name} is at its size limit, so new entries are refused."
  mcp_down: "The agent has no working connection to the MCP server {name}."
  browser_down: The browser, or something that it needs, is missing or fails to launch.
  fake_ip: "The agent takes public sites for private addresses. A proxy's fake-IP mode or a failing DNS does that."
  login_expired: "The saved login or token for {name} is no longer accepted."
  cron_skill_missing: "A job lists the skill {name}, which Hermes cannot find, so it runs without it."
  empty_search: The search answers, but with no results.
  rate_limited: The service refuses calls that come this often.
  denied: The command needed an approval that was not given.
  tool_missing: "The agent calls {name}, which this profile does not offer it."
  antibot: The site answers a plain fetch with a bot check in place of the page.
  command_missing: "The shell finds no program named {name}."
  module_missing: "The interpreter that runs the code has no module {name}."
  package_missing: "The package index has nothing named {name}."
  broken_program: The program is there, but the system cannot run it.
  bad_arguments: The call's arguments are not those that the tool takes.
  http: "The server answers with status {name}."
  not_configured: The tool lacks a setting, a key or a program that it needs.
  timeout: The call takes longer than it is allowed.
  unreachable: The host cannot be resolved or reached.
  disk_full: There is no space left to write.
  permission: The agent's user may not do this.
  path_missing: The call names a file or folder that is not there.
  exception: "The agent's code raises {name}; see the evidence."
  other: No cause is known beyond the error itself; see the evidence.
  loop: Much the same call is made again and again, with the same answer.
  correction: You told the agent that it had got something wrong.
  wish: You said how you want this done.
  request: You had to ask for this step.
  memory: Your words contradict the agent's memory.
  false_claim: The calls do not bear out what the agent said.
  wrong_result: A call or an answer looked fine and was not.
  waste: The model saw steps that were not needed.
  routine: The same steps come up again and again.
  job_fails: "Its last run ended in an error."
  job_stalled: "It was due hours ago, and has not run."
  job_undelivered: "It ran, but its result did not reach the chat."
  job_empty: "Its last runs gave no result."
  unanswered: "The last messages there got nothing back. As a rule the model's provider refuses them."
  correction_by_others: "Someone told the agent that it had got something wrong."
  wish_by_others: "Someone said how they want this done."
  request_by_others: "Someone had to ask for this step."
incident:
  antibot: "Anti-bot page instead of the content: {excerpt}"
  empty_search: "The search found nothing: {excerpt}"
  timeout: Command timed out
  exit_code: "Exit code {code}"
  no_output: (no output)
  loop: "{n}× {call} → {line}"
model:
  not_relayed: its agent cannot pass a request on
  slow: "no reply within {seconds} s; raise budget.seconds_per_reply"
  endless: its reply did not end
  unreachable: "it cannot be reached ({cause})"
  unusable: "two replies in a row were unusable ({cause})"
  only_thinks: "it thought for {n} tokens without answering. Turn its thinking down in request_fields, or name another model"
  silently_cut: "it read only {n} tokens of the prompt. Give it a larger context; for Ollama, set OLLAMA_CONTEXT_LENGTH"
  reply_cut: "it had room for only {n} tokens of reply"
  failed: "The model {name} failed: {cause}"
  given_up: "The model {name} kept failing, and is not asked again this time."
  too_long: "The context of model {name} is too small even for a shortened request: {cause}"
  filtered: "The content filter of model {name} refused a request, so that one was skipped: {cause}"
  over_budget: Some work was left for another night, because budget.tokens_per_dream ran out.
  not_borrowed: "The model of profile {profile} cannot be borrowed: {cause}. To use another, set model.base_url, model.api_key and model.name in dreambot's settings; for none, model: none."
  own_fields: "may not hold {names}, which dreambot sets itself"
  notes_lost: "{lost} of the model's {total} notes were thrown away, since their quotes are not in the log or they were malformed. A stronger model would lose fewer."
status:
  pending: waiting
  applied: applied
  rejected: rejected
  undone: undone
  stale: stale
  expired: expired
  superseded: superseded
  dropped: dropped
  gone: gone
  new: new
  still_exists: still happening
  improved: improved
  fixed: fixed
  unverified: too early to tell
  regressed: back again
  worked_around: worked around
  kept: "kept in {kept} of {judged}, says the model"
  corrected: memory corrected
  cleared: "no longer failing"
level:
  high: high
  medium: medium
  low: low
rule:
  missing_tool: "If `{old}` is not among your tools (\"{error}\"), use `{new}` instead."
  tool: "If `{old}` fails with \"{error}\", do not retry it: use `{new}` with the same input."
  program: "If `{old}` fails with \"{error}\", run `{new}` instead."
  flag: "If `{name}` fails with \"{error}\", pass `{new}` instead of `{old}`."
  flag_added: "If `{name}` fails with \"{error}\", add `{new}`."
  argument: "If `{name}` fails with \"{error}\", name the argument `{new}` instead of `{old}`."
  argument_added: "If `{name}` fails with \"{error}\", also pass `{new}`."
  summary: "Use {new} where {old} fails."
  summary_added: "Add {new} where {name} fails without it."
  cue: "Read before using {name}. {description}"
  unread: "{skill} already holds this lesson, but the failing conversations never loaded it."
  cue_summary: "Say in its description to load it before using {name}."
  an_error: an error
draft:
  refused: "A patch for {id} was refused. {reason}"
  unchecked: The model did not answer the request to check it.
  no_grounds: Nothing in the logs shows that its cure works.
  asked_by: " (Asked for by {names}, not by the owner.)"
  doubtful: "The check doubted that these remarks make a rule. It is tried again if they keep coming."
revise:
  too_long: "Say what should change, in at most {limit} characters."
  no_model: Revising needs a model. Set one under model in the settings.
  declined: "The model made no edit. {reason}"
  unchanged: "{id} would stay exactly as it is, so nothing was done. Try saying it another way."
  fixed_profiles: "{id} is tied to its files, so it cannot be given other profiles."
summary:
  header: "🌙 Dream of {date:%-d %b} · {profiles} profiles · {sessions:session|sessions}"
  header_single: "🌙 Dream of {date:%-d %b} · {sessions:session|sessions}"
  quiet: "🌙 {date:%-d %b} · {sessions:session|sessions} read, and nothing needs you."
  nothing_new: "🌙 {date:%-d %b} · {sessions:session|sessions} read: {n:known issue|known issues} went on, and nothing else."
  model_failed: "⚠️ The model failed, so counts only: /status"
  unread: "⚠️ {n:profile|profiles} could not be read"
  waiting: "📝 {n:patch|patches} to review"
  in_hermes: "📥 {n} more in Hermes's queue"
  todo: "🔧 Needs you: {title} ({n}×)"
  trouble: "{mark} {title} ({n}×)"
  corrected: "{mark} {title} ({n}×); you stepped in"
  fixed: "✅ Fixed: {title}"
  improved: "📉 Rarer: {title}"
  regressed: "🔁 Back again: {title}"
  figures: ", failing {before:.0%} → {after:.0%} in {n} tries"
  broke: "🧭 Principle broken: {title}"
  open_todos: "🌙 {date:%-d %b} · {sessions:session|sessions} read. Still yours to mend: {n:to-do|to-dos}, in /pending."
  came_back: "🔁 Marked done, and failing again: {title}"
  tip: "💡 {title} ({n}×)"
  worked_around: "↪️ Worked around, not mended: {title}"
  kept: "✅ Kept in {kept} of {judged}, says the model: {title}"
  broken: "⚠️ Not followed in {broken_though_reached} of {judged}, says the model: {title}"
  outage: "🔧 Needs you: {title}"
  corrected_by_others: "{mark} {title} ({n}×); someone stepped in"
  who: "❓ Several people talk to the agent. Which is you? /owner"
  unchecked: "⚠️ Something could not be checked: /status"
  short_of_reading: "⏳ Budget spent: {n:chat waits|chats wait} for the next dream. No need to act"
  short_of_drafting: "⏳ Budget spent: some drafts wait for the next dream. No need to act"
  short_of_answers: "⚠️ Some model answers were lost or unusable. If this recurs: /status"
  short_of_model: "⚠️ No model may read some chats. Set one: /status"
  still_needed: "🌙 {date:%-d %b} · {sessions:session|sessions} read. Nothing new, but {n:thing waits|things wait} for you: /pending"
  plugin: "🔌 {words}: {action}"
  unheard: "📭 Needed {missed}×, but it had not reached the agent: {title}"
reply:
  interrupted: "its provider kept breaking the reply off ({reason})"

team:
  corrected: "💬 The agent was corrected in {n:conversation|conversations}"
  taught: "📚 It has been taught {n:new lesson|new lessons} for everyone"
  waiting: "📝 {n:improvement waits|improvements wait} for approval"
  quiet: "🌙 {date:%-d %b} · {sessions:session|sessions} read, and nothing new went wrong."
  outage: "🔧 Not working for now: {title}"
  todo: "🔧 Fails until it is set up: {title} ({n}×)"
  trouble: "{mark} {title} ({n}×)"

week:
  title: "📊 The week"
  nothing: "There was nothing to count."
  compared_you: "You corrected it {before:time|times} last week, and {now} this week."
  alone_you: "You corrected it {now:time|times} this week."
  compared_people: "The agent was corrected {before:time|times} last week, and {now} this week."
  alone_people: "The agent was corrected {now:time|times} this week."
  unread: "Corrections are not counted: a model has read too little of the week."
  said_again: "🔁 You had to say it again, {n}×: {title}"
  kept: "✅ Lessons were kept in {kept} of {judged}, says the model"
  stops: "🛑 {stopped:call|calls} stopped; the agent changed course after {heeded}"
  fixed: "✅ {n:failing call now works|failing calls now work}"
  failing: "🟠 {n:kind of call|kinds of call} failed again and again"
  conversation: "💰 The costliest conversation, of {time}: {cost}"
  job: "💰 The job {name}, in {runs:run|runs}: {cost}"
  priced: "{tokens:,} tokens, about ${dollars:.2f}"
  unpriced: "{tokens:,} tokens"
  own_tokens: "🌙 Dreaming spent {tokens:,} tokens"
