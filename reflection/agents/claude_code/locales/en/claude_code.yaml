claude_code:
  unused: "it has held no conversation yet, so its model is not known"
  unknown_provider: "its settings.json does not lead to the provider of its last conversation, or that is a cloud platform"
  provider_in_the_shell: "ANTHROPIC_BASE_URL or a CLAUDE_CODE_USE_ variable is set in the environment, so its conversations may have gone to another provider than its settings.json names"
  no_program: "the claude command was not found. Name it in claude_code.program"
  failed: "the claude command failed: {cause}"
  no_python: "the Python that runs them is gone"

hooks_state:
  absent: "Claude Code reads its lessons from a rules file. `dreambot connect` adds hooks, which keep a lesson to its project and stop calls."
  live: "The hooks are in place. A session that was open before they were added may need a restart."
  failing: "The hooks or the rules file are failing: {error}. `dreambot connect` renews them."
  unheard: "disableAllHooks is set in Claude Code, so no call is stopped. It still reads its lessons from a rules file."
