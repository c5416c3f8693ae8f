plugin_state:
  absent: 插件还没有安装，运行 `dreambot connect` 即可安装。
  not_enabled: 插件已安装，但没有在 Hermes 里启用，运行 `dreambot connect` 即可启用。
  needs_restart: 插件已安装，重启 Hermes 后生效。
  live: 插件已生效。
  failing: "插件运行出错：{error}。运行 `dreambot connect` 可以重装插件文件。"
  unheard: "插件已安装，但经验传不到 Agent。{error}"
  bare_messages: "在 codex_app_server 模式下，Hermes 不会把插件添加的内容发给模型。要退出这个模式，请在 config.yaml 的 model 一节里删掉它。"
  other_gateway: "这个 Profile 由 {host} 的网关代管，而网关只加载 {host} 自己的插件。请确认 hermes.profiles 包含 {host}，运行 `dreambot connect`，再重启网关。"
  damaged: "{name} 已损坏"
connect:
  failed: "无法修改 {path}：{cause}"
  not_utf8: 文件不是 UTF-8 文本。
  raced: 刚好有别的程序同时在改这个文件，请再试一次。
  unpublished: "没能把经验交给 Profile {profile} 的插件：{cause}。"
yaml:
  broken: 文件不是有效的 YAML。
  broken_at: "第 {line} 行不是有效的 YAML。"
  not_mapping: "`{key}` 的上一级不是键值结构，无法设置。"
  not_list: "`{key}` 不是列表。"
  not_scalar: "`{key}` 是列表或一组设置，不是单个值。"
  not_editable: "`{key}` 的写法（例如锚点或别名）无法安全地自动修改，请手动编辑。"
effect:
  unheard: "⏱ 插件的内容目前传不到 Agent，要等它自己加载 local-pitfalls 才生效。`/status` 可查看原因。"
