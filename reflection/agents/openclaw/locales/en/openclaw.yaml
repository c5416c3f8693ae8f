openclaw:
  no_plain_model: "openclaw.json gives it no openai-completions provider with an address and a key, and OpenClaw's own command would show the conversations in the process list"
  unset_variable: "openclaw.json names its workspace with the variable {name}, which is not set here. Set it in OpenClaw's .env"
