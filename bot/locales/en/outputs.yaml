page:
  lang: en
  title: Dream report
  last_dream: "Last dream {time} · {model}"
  footer: "Made by dreambot, {time}. It quotes your agent's logs, so share it with care."
  no_dream: No dream yet
  no_dream_hint: The first dream reads 30 days of the agent's logs. This page then shows what keeps going wrong, and whether each fix held. To dream now, run
  warnings: Warnings from the last dream
  show_more: "Show {n} more"
  more: "…and {n} more."
  more_issues: "…and {n} more. `dreambot issues` lists them all."
  failure_rate: Failure rate of tool calls
  calls_label: Tool calls over time, and those that failed
  calls_failed: calls that failed
  calls_worked: calls that worked
  no_calls: No tool call has been read yet.
  column_day: by day
  column_days: "every {n} days"
  open: Open issues
  none_open: Nothing keeps going wrong.
  one_offs: One-offs and look-ups
  muted: Muted
  last_seen: "last seen {day}"
  trend_label: "Conversations over time in which {id} struck, and those in which it did not"
  struck: went wrong
  clean: went right
  mark_apply: "{id} applied"
  mark_undo: "{id} undone"
  mark_done: mended by hand
  before_apply: Before the patch
  before_done: Before you mended it
  before_first_dream: When first seen
  after: Since then
  no_chance: not tried yet
  waiting: Waiting patches
  diff_of: "{file} · {profiles}"
  optimizations: Optimizations
  alignments: Principles
  principle: "“{words}”"
  kept: kept
  broken: broken
  growth: File growth from patches
  bytes_added: "{n:+,} bytes"
  skill_size: "{size:,} bytes after the last change"
  tokens: Tokens spent
  tokens_spent: "{last:,} in the last dream, {month:,} in 30 days, {ever:,} in all."
  no_tokens: No dream has spent a token.
  gap_old: "This data is {days} days old: nothing since the last dream is counted. Send `/dream` to catch up, and run `dreambot doctor` to see why no dream ran."
  gap_unreadable: "Data is missing: the last dream could not read the log of {profiles}. Run `dreambot doctor` to see why."
  gap_empty: "No conversation of the last 7 days was found. If the agent was in use, run `dreambot doctor` to see which logs are read."
  gap_model: "The model failed in the last dream, so only what code can count is here. Run `dreambot doctor` to see why."
  needs_you: Needs you
  nothing_needs_you: Nothing needs you today.
  act_undo: "To take it out: `/undo {number}`"
  act_connect: "To connect: `/connect`"
  where_to_act: "Send these in chat. In a terminal, `/approve` is `dreambot approve`."
  figure_rate: Calls that failed
  figure_corrections: "Chats with a correction"
  change_better: "↓ better, from {before}"
  change_worse: "↑ worse, from {before}"
  change_same: "no clear change, from {before}"
  change_unknown: no week to compare with
  not_known: data is missing
  figure_stopped: "{fixed} fixed, {around} worked around"
  figure_lessons: Lessons learnt
  lessons_in_force: in force now
  corrections: "Conversations with a correction"
  what_corrections_are: "Of the conversations that a model has read, those in which the agent was told that it was wrong."
  no_conversations: "No model has read a conversation with a person yet, so corrections are not counted."
  none_known: None in the data that could be read.
  how_counted: Rates count the conversations that tried the work. A chat that stays open counts once a day.
  stopped: No longer failing
  what_stopped_means: "Fixed: the work itself has gone right too often for luck. Worked around: the agent avoids it, and the thing is still missing."
  wishes: Wishes, routines and savings
  evidence: Evidence
  private: "This is private, so only approvers see it: send `/pending` or `/why {id}` in a private chat."
  about: "For {id}"
  mark_gone: "{id} overwritten"
  while_it_stood: With the patch
  after_it_left: After it left
  failed_of: "{failures} of {chances} failed"
  lessons: What the agent has learnt
  more_lessons: "…and {n} more. `dreambot lessons` lists them all."
  more_waiting: "…and {n} more. `dreambot pending` lists them all."
  other_changes: Other changes, and patches that left
  has_bypass: switches off a protection
  last_7_days: in 7 days
  change_too_few: "too few to tell"
  not_read: "no model has read them"
  stops: "🛑 stops {calls}"
  after_last_patch: Since the last patch
  kept_of: "kept {kept}/{judged}"
  without_it: "Without the patch"
mcp:
  no_dream: There has been no dream yet.
  no_report: "There is no report of {date}. Reports can be read here for {days} days."
  wrong_token: "Send mcp.token in the header “Authorization: Bearer TOKEN”."
  cannot_listen: "Cannot listen on port {port} of {host}: {cause}. Give --http another address."
  no_token: "Over HTTP a token is required. Set mcp.token to at least {length} random characters."
  private: "{id} is private. Only an approver can see it, in their own chat or in a terminal."
