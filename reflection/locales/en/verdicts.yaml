second_look:
  vetoed: "Not called fixed: the work has stopped failing, but the model looked at a few of its successes and doubts one ({profile} · {session}). {doubt} It looks again once the work has succeeded {n} times since the last failure."
  waiting: "Not called fixed yet: the work has stopped failing, but the model could not look at its successes. The next dream tries again."
  unanswered: "Called fixed on the counts alone: the model was asked to look at its successes in {n} dreams, and gave no answer."
  passed: The model looked at a few of its successes and had no objection.
doubt:
  other_work: It seems to be other work than what failed.
  hidden_failure: It seems to have failed after all.
  not_done: It seems to have left out the part that failed.
  unnamed: It gave no clear reason.
verdict:
  new_name: "{name} needs no installing. This was seen to work in its place:"
