openclaw:
  no_plain_model: "openclaw.json 里没有为它配置带地址和密钥的 openai-completions 服务商，而 OpenClaw 自己的命令会把对话内容暴露在进程列表里"
  unset_variable: "openclaw.json 用变量 {name} 指定工作区，但这里没有设置该变量。请在 OpenClaw 的 .env 里设置"
