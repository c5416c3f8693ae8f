plugin_state:
  absent: 插件还没有安装，运行 `dreambot connect` 即可安装。
  not_enabled: 插件已安装，但没有在 Hermes 里启用，运行 `dreambot connect` 即可启用。
  needs_restart: 插件已安装，重启 Hermes 后生效。
  live: 插件已生效。
  failing: "插件运行出错：{error}。运行 `dreambot connect` 可以重装插件文件。"
  unheard: "插件已安装，但经验传不到 Agent。{error}"
connect:
  unpublished: "没能把经验交给 Profile {profile} 的插件：{cause}。"
