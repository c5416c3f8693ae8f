model_status:
  ok: model ok
  partial: model's review incomplete
  failed: model failed
  none: no model
card:
  title: "{id} · {skill}"
  where: "{profiles} · confidence {confidence}"
  failed: "Failed in {episodes} of {chances:conversation|conversations} that tried it; last {last}"
  seen: "Seen in {episodes:conversation|conversations}; last {last}"
  worked: "What worked next, in {worked} of {struck}:"
  said: "You said:"
  first_pitfall: The first such lesson creates this skill; each later one adds only its own line.
  in_profiles: "In {profiles}:"
  bypass: "⚠️ This switches off a protection:"
  bundled: "⚠️ A bundled skill: Hermes stops updating it while this edit is in place."
  hub: "⚠️ A hub skill: its next update will overwrite this edit."
  linked: This SKILL.md is a link; the file that it points to is changed.
  restart: Restart Hermes afterwards, so that it lists the change.
  automatically: auto-apply
  todo_title: "🔧 {id} · {title}"
  todo_count: "Failed {count:time|times} in {episodes:conversation|conversations}. To mend it:"
  muted: "🔕 Muted"
  done: "✅ Marked as mended. Later nights will show whether it held."
source:
  import: Imported from a file.
  hermes: Proposed by Hermes, in its own approval queue.
  revision: Revised as you asked.
  removal: Removes an earlier lesson.
  restore: Restores a backup.
rehearsal:
  passed: "Rehearsal: the old text leads to the mistake {old_repeats}/{tries}, the new text {new_repeats}/{tries}"
  inconclusive: "Rehearsal, not conclusive: the old text leads to the mistake {old_repeats}/{tries}, the new text {new_repeats}/{tries}"
  failed: "Rehearsal failed: the old text leads to the mistake {old_repeats}/{tries}, the new text {new_repeats}/{tries}"
  unprovoked: "The rehearsal could not provoke the mistake (0/{tries} with either text), so go by the logs"
  harmful: "Rehearsal failed: the new text leads away from a call that was right"
  skipped: "Not rehearsed: {why}"
outcome:
  pending: is waiting for a decision again.
  applied: "✅ Applied to {done} of {total}, {time} · {by}"
  undone: "↩️ Undone, {time} · {by}"
  rejected: "❌ Rejected, {time} · {by}"
  stale: "⚠️ Stale: it no longer fits the skill, and nothing was written."
  expired: "⌛ Expired without an answer."
  superseded: "✏️ Replaced by {id}."
  in_hermes: Decided in Hermes's own queue.
  dropped: Dropped after its rehearsal.
  gone: "👻 Its text is no longer in the skill."
  reason: "Reason: {reason}"
  problem: "⚠️ {profiles}: {problem}"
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
reason:
  wrong: Wrong
  wrong_skill: Wrong skill
  too_wordy: Too wordy
  one_off: One-off
issue:
  done: "{id} is marked as mended. Later nights will show whether it held."
  mute: "{id} is muted. It is still counted."
  unmute: "You will hear of {id} again."
  muted: muted
digest:
  issue: "{mark} {id} {title} · {episodes:conversation|conversations} · {status}"
  more_issues: "…and {n} more, in the report."
  issues_hint: "For the evidence: `/why {id}`"
  no_issues: No recurring issue so far.
  no_evidence: It came with no evidence from the logs.
  counts: "{count:incident|incidents} in {episodes:conversation|conversations}, on {days:day|days} ({profiles}); {wasted:call|calls} wasted"
  before_after: "Failures per chance: {before} before, {after} after"
  with_lesson: "With the patched text loaded: {tally}; calls wasted when it strikes: {before:.1f} → {after:.1f}"
  todo: "To do:"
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
  queue: "Waiting: {patches_waiting:patch|patches} for you, {posts_waiting:post|posts} to send"
  tokens: "Tokens: {tokens_last_dream:,} in the last dream, {tokens_30_days:,} in 30 days"
  channel_ok: "{channel}: ok"
  channel_idle: "{channel}: not connected"
  channel_problem: "⚠️ {channel}:"
  warnings: "From the last dream:"
menu:
  dream: Reflect now
  pending: Patches that wait for you
  issues: What keeps going wrong
  history: Changes to skills
  report: The full report, as a page
  status: How dreambot is doing
  help: Every command
chat:
  help: |-
    /dream [hours] – reflect now
    /pending – patches that wait for you
    /approve 41, /reject 41 [reason], /undo 41, /reopen 41
    Several at once: /approve 41 42. Or in plain words: approve 41
    /revise 41 shorter – or press Revise; /cancel if you change your mind
    /why 41, /why issue-7 – the evidence
    /issues – what keeps going wrong
    /done 7 – I mended this issue by hand
    /mute 7, /unmute 7
    /history [skill], /report, /status
    /pair CODE – with a code from `dreambot pair` on the server
  help_for_strangers: "I am dreambot. To pair with me, run `dreambot pair` on the server and send me the line that it prints."
  one_at_a_time: Revise one patch at a time. Nothing was done.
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
