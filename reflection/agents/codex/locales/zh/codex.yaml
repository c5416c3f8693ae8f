codex:
  keeps_a_tool: "调用 Codex 时无法关闭它的全部工具"
