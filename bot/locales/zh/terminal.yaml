settings:
  hours: 应写成 "23:00-08:00" 这样的形式，或写 null
  address: 应写成“主机:端口”，如 127.0.0.1:8000
  cron: 应是 crontab 格式的五个字段，如 "0 3 * * *"
  cron_never: 指定的日期永远不会到来
  hours_all_day: "起止时间相同，消息将永远发不出去；不需要免打扰请写 null"
kind:
  failure: 失败
  loop: 空转
  correction: 纠正
cli:
  database: "数据库 {path} 出错：{cause}。"
  os_error: "{path}：{cause}。"
  scan_headings: 类型|会话|工具|经过
  pending_headings: 补丁|文件|置信度|改动
  issues_headings: 问题|状态|次数|标题
  approvers_headings: ID|名字|渠道|角色
  then_worked: "→ 随后奏效：{call}"
  scanned: "读了 {sessions} 个会话、{messages} 条消息，发现 {incidents} 处异常。"
  waiting_for_dream: "正在等待上一次复盘结束"
  dreamed: "报告在 {folder}。"
  would_send: "── 发往 {to} 的 {model} ──"
  dry_run: "共 {n} 个请求，均未发送，也没有保存任何内容。真正运行时还会根据模型的回复发出起草和复核请求，用到的仍是这些对话和技能。"
  review_prompt: "a 批准，r 拒绝，s 跳过，q 退出"
  reason_prompt: 原因（可不填）
  imported: "已导入 {n} 个补丁。{ids}"
  refused: "文件里第 {position} 个补丁被拦下了。{reason}"
  pair: "请在 {minutes} 分钟内，在要接收卡片的聊天里把下面这行发给机器人。发送者将成为审批人。"
  pair_summary: "请在 {minutes} 分钟内，在要接收摘要的群里把下面这行发给机器人。不会有人因此获得审批权。"
  pair_not_running: 服务还没运行，启动后才能收到配对码。
  database_damaged: "数据库 {path} 已损坏。请用副本恢复，或把它移走重新开始；backups/ 里的备份不受影响。"
  no_zone: "无法识别本机的时区。请设置 schedule.timezone，如 Asia/Shanghai。"
  answer_with: "请输入以下之一：{choices}"
  go_review: "用 `dreambot review` 逐个审批补丁。"
  pair_no_chat: "还没有能接收配对码的渠道。请先在配置里加上 telegram、wecom.robot 或 wecom.app。"
  go_approve: "运行 `dreambot approve {number}` 之后才会写入。"
  review_prompt_stop: "a 批准，w 批准但不拦截，r 拒绝，s 跳过，q 退出"
doctor:
  settings: "配置文件：{path}"
  no_settings: 没有配置文件，正在使用默认值。`dreambot init` 可以生成一份。
  env_open: "其他用户能读到你的密钥。请运行：chmod 600 {path}"
  state: "状态目录：{path}"
  disk: "{path} 所在的磁盘快满了，请清理。"
  profile: "Profile {profile}：近期 {sessions} 个会话，{skills} 个技能"
  no_log: "Profile {profile} 的 {path} 下还没有日志。如果 {agent} 已经运行过，请检查配置里它的 home。"
  log_broken: "{warning}请用运行该 Agent 的同一个用户来运行 dreambot，或在配置里去掉这个 Profile。"
  read_only: "有 {n} 个技能无法写入，如 {path}。请用它们的属主运行 dreambot。"
  no_model: 未使用模型。问题完全由代码发现，只会起草简单的规则。
  model: "模型 {name} 可用。"
  model_failed: "{problem}。请检查密钥和地址，或在 model 下另设一个。"
  no_channel: 还没配置聊天渠道。报告照常生成，也可以用 `dreambot review` 审批。
  channel: "{channel}：{state}"
  works: 正常
  untried: "{channel}：已配置，但不发消息就无法验证。"
  no_approver: "{channel}：还没有审批人，请运行 `dreambot pair`。"
  running: "服务正在运行。下次复盘：{time}（{zone}）。"
  other_owner: "{path} 属于另一个用户。请用该用户运行 dreambot，否则 Agent 可能读不了它写的技能。"
  reports_locked: "报告无法写入 {path}。请修改它的属主，或更换 reports_dir。"
plugin:
  in_profile: "{profile}：{words}"
  enabled: "{profile}：已在 Agent 的配置里启用。原文件备份为 {backup}"
  restart: 请重启一次 Hermes，例如运行 `hermes gateway restart`。以后批准的经验不用再重启。
  removed: "{profile}：已断开。经验仍保留在列表和技能里；已打开的对话不受影响。"
  was_absent: "{profile}：没有安装插件，无需移除。"
init:
  exists: "{path} 已存在。可以直接编辑，或加 --force 重新生成（旧文件会保留副本）。只想安装服务，请单独使用 `init --service`。"
  where_is_hermes: "{path} 不是 Hermes 的目录。它在哪里？（只用其他 Agent 的话，按 Ctrl-C 后查看 `dreambot init --help`。）"
  found: "找到 {agent}：{path}。各 Profile 及其模型："
  no_model: 未指定模型
  borrowing: "每个 Profile 的对话由它自己的模型复盘，这些内容它本来就见过。这会消耗你在该模型上的套餐或密钥额度，每晚不超过 budget.tokens_per_dream。"
  without_model: 不使用模型。
  timezone: 你所在的时区
  which_chat: "卡片发到哪里？\n{menu}\n请选择"
  no_chat: 暂不设置
  unchecked: 服务正在运行，所以没有验证凭据。请重启服务后运行 `dreambot doctor`。
  check_failed: "{problem}\n没有写入任何文件。请先解决，或加 --no-check 跳过验证。"
  kept: "原文件已保留为 {path}。"
  written: "已写入 {path}。"
  logs: "最近 {days} 天共有 {sessions} 个会话、{incidents} 次失败的调用（不含试探性查询）。"
  about_plugin: 装上一个小插件后，批准的经验会在 Hermes 每个对话的下一轮生效。安装时会给每个 Profile 添加一个文件夹，并在备份后往 config.yaml 里加一项。
  install_plugin: "现在安装吗？"
  connect_later: "运行 `dreambot connect` 之前，不会拦截任何调用；在 Hermes 里，只有加载了对应技能，经验才会生效。"
  not_connected: 其他设置都已完成，但有的 Profile 没装上插件。请先解决上面的问题，再运行 `dreambot connect`。
  install_service: 现在安装并启动服务吗？
  service_started: "服务已启动，可以用 `dreambot status` 查看状态。"
  service_failed: "`{command}` 执行失败：{cause}"
  start_by_hand: "用 `dreambot run` 启动。"
  system_unit: "如需系统级服务，请把 {unit} 复制为 /etc/systemd/system/dreambot.service 并启用。"
  language: "Language / 语言 (zh/en)"
  one_chat_url: "使用 --chat-url 时，必须且只能设置一个可以指定服务器的聊天渠道。"
  secrets_written: "{names} 已保存到 {path}，只有你能读取。"
  no_linger: "退出登录后服务会停止。要让它常驻，请运行：sudo loginctl enable-linger {user}"
  no_zone: "无法识别本机的时区。请加上 --timezone，如 Asia/Shanghai。"
  read_too: "找到 {agent}：{path}。也读取它的对话并教它吗？"
  not_read: "找到 {agent}：{path}，但不会读取。要包含它，请加上 --{flag}-home。"
  about_hooks: "在 {agent} 里，四个钩子可以让经验只在所属项目出现，并拦下违反经验的调用。它们会在备份后加入 settings.json，你自己的钩子不受影响。"
config:
  header: dreambot 的配置，全部配置项见 docs/settings.md。${{NAME}} 从同目录的 .env 读取。
  profiles: 也可以写成列表
  cron: 何时复盘，写法同 crontab
  quiet_hours: 免打扰时段，主动推送会等到结束后再发；写 null 表示不设
  model: 不写则借用各 Profile 自己的模型；写 none 则不用模型。
  cards_per_day: 其余的用 /pending 查看
  pair: 审批人和聊天用 `dreambot pair` 添加。
help:
  dreambot: "每晚读一遍 Agent 的日志，把它该学会的东西发到你的手机上。"
  group_set_up: "设置"
  group_serve: 服务
  group_reflect: 复盘
  group_decide: 审批
  group_look_back: 回顾
  demo: "用示例数据演示全过程，不需要 Agent、密钥或网络。"
  init: 引导式配置，也可以全部用参数指定。
  connect: "安装插件或钩子，让经验和拦截在各个 Agent 里生效。"
  doctor: 逐项检查，并给出修复办法。
  pair: 生成配对码，发送者将成为审批人。
  approvers: 列出或移除审批人和聊天。
  run: 运行服务：定时复盘，收发消息。
  mcp: "通过 MCP 提供报告、问题和补丁（只读）。"
  scan: 列出异常；不调用模型，也不保存。
  dream: 立即复盘，并把摘要和卡片加入发送队列。
  pending: 列出待批的补丁。
  show: 查看一个补丁及其改动。
  review: 逐个审批补丁。
  approve: 先备份，再应用补丁。
  reject: 拒绝补丁，以后不再提出。
  revise: 按你的意见改写补丁，或更换它的 Profile。
  undo: 撤销已应用的补丁。
  reopen: 让已关闭的补丁重新等待审批。
  import: 从 JSON 文件导入补丁。
  restore: 生成一个把技能恢复到某份备份的补丁。
  issues: 列出全部问题。
  why: 按编号或关键词查看补丁或问题的依据。
  done: 标记某个问题已手动修好。
  mute: 不再提醒某个问题。
  unmute: 恢复提醒某个问题。
  history: 查看各技能的改动、增长和备份。
  report: 生成单文件的 HTML 报告。
  status: 查看上次和下次复盘的时间、渠道和队列。
  group_chat: "聊天渠道（也可用环境变量，如 DREAMBOT_WECOM_SECRET）"
  teach: 把你的一句话做成补丁。
  lessons: 列出 Agent 学到的经验，以及是否做到。
  group_propose: 提出补丁
  forget: "清除某个问题或某次对话的引文及由此得出的内容。"
  owner: "列出和 Agent 对话的人，或指明哪个是你。"
  scope: "调整一条待批或已生效经验的适用范围。"
  stop: "给一条经验加上、修改或取消拦截。"
  share: "把某个项目的经验做成补丁，写入它的 AGENTS.md 或 CLAUDE.md。"
  fix: "现在就为某个问题起草补丁。"
  pause: "暂停几天：不复盘，也不主动发消息。"
  resume: "结束暂停。"
option:
  config: "配置文件。默认取 $DREAMBOT_CONFIG，其次是 ~/.config/dreambot/config.yaml。"
  version: 显示版本。
  json: 输出 JSON。
  hours: 往前读多少小时，默认取 window_hours。
  patch: "41、#41 或 patch-041"
  why: 补丁（41）、问题（issue-7）或关键词
  wish: 修改意见；写 - 则从标准输入读取。
  import_file: 单个补丁、补丁列表，或带 "patches" 的对象。
  profile: Profile 的名字，或 all。默认是第一个。
  backup: 备份编号，见 `dreambot history`。
  skill: 只看这个技能。
  out: 默认写到状态目录下的 report.html。
  recoveries: 在 JSON 里也列出随后奏效的做法（表格里总会列出）。
  dry_run: 只显示将发给模型的内容，不发送也不保存。
  if_due: 没到计划时间就什么也不做。
  http: 通过 HTTP 在 /mcp 提供服务，以 mcp.token 作为 Bearer 令牌。
  summary: 用于只接收摘要、不接收卡片的群。
  remove: 移除这个已配对的审批人或聊天。
  language: 默认跟随系统语言。
  hermes_home: 默认取 $HERMES_HOME，其次是 ~/.hermes。
  timezone: 如 Asia/Shanghai。默认取 Hermes 的时区，其次是本机时区。
  chat_url: "Telegram 中转地址，或私有化企业微信的地址（机器人用 wss://…）。"
  no_model: 不使用模型。
  service: "安装并启动服务（systemd 用户服务，macOS 上是 launchd 任务）。已有配置时只做这一步。"
  connect: "在每个 Profile 里安装插件或钩子。"
  remove_plugin: 移除插件。
  check: 先验证凭据。
  force: 覆盖现有配置，并保留副本。
  yes: "不询问，全部使用默认值。"
  session: "对话的 ID，显示在引文旁边。"
  issue: "7、#7 或 issue-007"
  project: "只用于这个项目目录；any 表示不限。"
  person: "只用于这个人：形如 telegram:1001 的 ID、owner 或 everyone。"
  until: "最后一天，格式 YYYY-MM-DD；never 表示不限。"
  stop: "命令里含这些词时先拦一次。"
  stop_file: "要改的文件路径含这些词时先拦一次。"
  stop_tool: "调用这个工具时先拦一次。"
  unless: "命令里也含这些词时不拦。"
  unless_ran: "之前运行过这些时不拦。"
  unless_said: "你的要求里含这些词时不拦。"
  since_edit: "改过文件后，--unless-ran 要重新运行才算数。"
  remove_stop: "取消拦截，保留经验。"
  no_stop: "批准经验，但不要它的拦截。"
  shared_project: "项目目录。"
  shared_file: "默认：只有 CLAUDE.md 时用它，否则用 AGENTS.md。"
  agent_home: "同时读取 {agent}，写明它的目录，如 {usual}。"
  days: "天数。"
demo:
  later_night: 一周之后：见效了吗？
  approve: 批准吗？
  you: 你
  next: "以上是真实流程，没有用模型；日志是虚构的，已删除。\n接入你自己的 Agent：dreambot init"
  research_skill: "1. 用 `web_search` 查找资料。\n2. 总结要点并附上链接。"
  nginx_skill: |-
    1. 用 `python add_route.py 站点` 添加路由。
    2. 重新加载 nginx。
  look_up: "查一下 {topic} 有什么新动态。"
  done: 查到了这些。
  fetch: 总结一下这篇文章。
  retrying: 我换个请求头再试。
  correction: 不对，别再用 curl 重试了。
  edit_nginx: "给 {site} 加上商品页路由。"
  run_script: 运行导出脚本。
  morning: "夜里它读日志，找出反复出错的地方"
  itself: "演示程序"
  verdict_headings: 问题|之前的对话|之后的对话|结论
  failed: "{tally.chances} 次错 {tally.failures} 次"
  fixed: 已修复：工具本身连续多次成功，不是碰巧。
  worked_around: 已绕开：Agent 换了办法，缺的东西仍然没有。
  still_exists: 仍在发生：什么都没改，它又出错了。
  unverified: 尚待观察：没人再做过这件事，没动静不等于修好了。
  teach: "只说一次，Hermes 和 Claude Code 都学会"
  stop: "Claude Code 正要提交代码"
  lesson: "每次提交前先运行 make lint。"
  stopped: "🛑 {command}  被拦下：{lesson}"
  ran: "✓  {command}"
