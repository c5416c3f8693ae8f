page:
  lang: en
  title: Dream report
  last_dream: "Last dream {time} · {model}"
  footer: "Made by dreambot, {time}. It quotes your agent's logs, so share it with care."
  no_dream: No dream yet
  no_dream_hint: The first dream reads 30 days of Hermes's logs. This page then shows what keeps going wrong, and whether each fix held. To dream now, run
  warnings: Warnings from the last dream
  show_more: "Show {n} more"
  more: "…and {n} more."
  more_issues: "…and {n} more. “dreambot issues” lists them all."
  figure_rate: Failure rate, 7 days
  week_before: "week before: {rate}"
  and_one_offs: "and {n:one-off|one-offs}"
  patches_applied: "{n:patch|patches} applied"
  needs_you: for you to decide
  nothing_to_decide: nothing to decide
  failure_rate: Failure rate of tool calls
  calls_label: Tool calls over time, and those that failed
  calls_failed: calls that failed
  calls_worked: calls that worked
  no_calls: The logs hold no tool call yet.
  column_day: by day
  column_days: "every {n} days"
  open: Open issues
  none_open: Nothing keeps going wrong.
  how_counted: "3/8 means that it went wrong in 3 of the 8 conversations that tried this. A chat that stays open counts once a day."
  other_open: Other open issues
  one_offs: One-offs and look-ups
  muted: Muted
  preferences: Preferences that you stated
  fixed: Fixed
  what_fixed_means: Each has gone right so many times in a row that luck is no explanation.
  other_fixed: Fixed earlier
  issue_in: "{id} · {profiles}"
  last_seen: "last seen {day}"
  issue_count: "{count:time|times} in {episodes:conversation|conversations}"
  todo: "To do:"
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
  none_waiting: No patch is waiting.
  how_to_decide: "To decide, send /pending in chat or run “dreambot review”."
  applied: Applied patches
  confidence: "confidence {level}"
  automatically: auto-apply
  diff_of: "{file} · {profiles}"
  bypass: "This switches off a protection: {flags}"
  optimizations: Optimizations
  alignments: Principles
  principle: "“{words}”"
  kept: kept
  broken: broken
  growth: Skill growth from patches
  bytes_added: "{n:+,} bytes"
  skill_size: "{size:,} bytes after the last change"
  tokens: Tokens spent
  tokens_spent: "{last:,} in the last dream, {month:,} in 30 days, {ever:,} in all."
  no_tokens: No dream has spent a token.
mcp:
  no_dream: There has been no dream yet.
  no_report: "There is no report of {date}. Reports can be read here for {days} days."
  wrong_token: "Send mcp.token in the header “Authorization: Bearer TOKEN”."
  cannot_listen: "Cannot listen on port {port} of {host}: {cause}. Give --http another address."
  no_token: "Over HTTP a token is required. Set mcp.token to at least {length} random characters."
