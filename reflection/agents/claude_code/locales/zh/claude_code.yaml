claude_code:
  unused: "它还没有任何对话，无从得知它用哪个模型"
  unknown_provider: "它的 settings.json 指向的不是最近一次对话所用的服务商，或者那是一个云平台"
  provider_in_the_shell: "环境变量里设置了 ANTHROPIC_BASE_URL 或以 CLAUDE_CODE_USE_ 开头的变量，它的对话可能发给了 settings.json 之外的服务商"
  no_program: "找不到 claude 命令。请在 claude_code.program 里写明路径"
  failed: "claude 命令运行失败：{cause}"
  no_python: "运行钩子的 Python 已不存在"

hooks_state:
  absent: "Claude Code 从规则文件里读取经验。运行 `dreambot connect` 可添加钩子，让经验只在所属项目里出现，并能拦截调用。"
  live: "钩子已就位。添加之前就打开的会话可能需要重启。"
  failing: "钩子或规则文件出错：{error}。运行 `dreambot connect` 可重新安装。"
  unheard: "Claude Code 设置了 disableAllHooks，因此不会拦截调用。它仍会从规则文件里读取经验。"
