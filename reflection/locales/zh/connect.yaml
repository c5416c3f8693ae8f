plugin_state:
  absent: 插件还没有安装，运行 `dreambot connect` 即可安装。
  not_enabled: 插件已安装，但没有在 Hermes 里启用，运行 `dreambot connect` 即可启用。
  needs_restart: 插件已安装，重启 Hermes 后生效。
  live: 插件已生效。
  failing: "插件运行出错：{error}。运行 `dreambot connect` 可以重装插件文件。"
  unheard: "插件已安装，但经验传不到 Agent。{error}"
connect:
  unpublished: "无法把经验交给 Profile {profile}：{cause}。"
  failed: "无法修改 {path}：{cause}"

block_state:
  absent: "目前没有把经验交给它。运行 `dreambot connect` 即可恢复。"
  live: "它从 AGENTS.md 里读取经验。它的调用无法被拦截。"
  failing: "无法为它写入经验：{error}"

agent:
  no_home: "{path} 下没有 {agent}。请在配置里改正，或删掉这一项。"
  bad_settings: "{path} 格式有误，无法得知其中的密钥，也无法修改它。请先修复该文件"
  same_name: "有两个 Agent 的 Profile 都叫 {names}。请给 Hermes 的那个改名，或在 hermes.profiles 里去掉它。"
  torn_block: "{path} 里标记 dreambot 段落的行缺失或重复了。请手动删掉该段落。"

machine_todo:
  command_missing: "请为运行 {agent} 的用户安装 {name}，或把它所在的目录加入该用户的 PATH。"
  module_missing: "请为 {agent} 所用的解释器安装提供 {name} 的包。"
  login_expired: "请以运行 {agent} 的用户重新登录 {name}。"
  disk_full: "请清理 {agent} 工作目录所在的磁盘；df -h 可以看出哪块磁盘满了。"
