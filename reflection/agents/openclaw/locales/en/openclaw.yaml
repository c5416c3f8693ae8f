openclaw:
  no_plain_model: "openclaw.json gives it no openai-completions provider with an address and a key, and OpenClaw's own command would show the conversations in the process list"
