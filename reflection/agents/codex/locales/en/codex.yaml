codex:
  keeps_a_tool: "Codex cannot be called with all of its tools off"
