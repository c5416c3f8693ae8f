page:
  lang: zh-CN
  title: 梦境报告
  last_dream: "上次复盘 {time} · {model}"
  footer: "由 dreambot 生成于 {time}。内容引用了 Agent 的日志，转发前请留意。"
  no_dream: 还没复盘过
  no_dream_hint: 第一次复盘会读取 Hermes 近 30 天的日志。之后就能在这里看到哪些问题反复出现，修复是否见效。想现在开始，请运行
  warnings: "上次复盘的警告"
  show_more: "再看 {n} 项"
  more: "……另有 {n} 项。"
  more_issues: "……另有 {n} 个，运行“dreambot issues”可查看全部。"
  figure_rate: 近 7 天失败率
  week_before: "此前 7 天：{rate}"
  and_one_offs: "另有 {n} 个偶发问题"
  patches_applied: "已应用 {n} 个补丁"
  needs_you: 等你审批
  nothing_to_decide: 无需处理
  failure_rate: 工具调用失败率
  calls_label: 工具调用次数与失败次数的变化
  calls_failed: 失败的调用
  calls_worked: 成功的调用
  no_calls: 日志里还没有工具调用。
  column_day: 按天
  column_days: "每 {n} 天"
  open: 未解决的问题
  none_open: 目前没有反复出现的问题。
  how_counted: "3/8 表示 8 次相关对话中有 3 次出错；长对话每天算一次。"
  other_open: 其余未解决的问题
  one_offs: 偶发问题与试探性调用
  muted: 不再提醒
  preferences: 你提过的偏好
  fixed: 已修复
  what_fixed_means: 这些问题已连续多次没再出现，不是碰巧。
  other_fixed: 更早修复的问题
  issue_in: "{id} · {profiles}"
  last_seen: "最近一次 {day}"
  issue_count: "在 {episodes} 次对话中共发生 {count} 次"
  todo: "待办："
  trend_label: "{id} 的相关对话中，出错与正常次数的变化"
  struck: 出错
  clean: 正常
  mark_apply: "应用 {id}"
  mark_undo: "撤销 {id}"
  mark_done: 手动修复
  before_apply: 应用补丁前
  before_done: 手动修复前
  before_first_dream: 首次发现时
  after: 此后
  no_chance: 还没有相关对话
  waiting: 待批补丁
  none_waiting: 没有待批的补丁。
  how_to_decide: "在聊天里发送 /pending，或运行“dreambot review”即可审批。"
  applied: 已应用的补丁
  confidence: "置信度：{level}"
  automatically: 自动应用
  diff_of: "{file} · {profiles}"
  bypass: "这会关闭一项安全保护：{flags}"
  optimizations: 优化建议
  alignments: 原则遵守情况
  principle: "“{words}”"
  kept: 遵守
  broken: 违背
  growth: 补丁带来的技能增长
  bytes_added: "{n:+,} 字节"
  skill_size: "最近一次改动后共 {size:,} 字节"
  tokens: Token 用量
  tokens_spent: "上次 {last:,}，近 30 天 {month:,}，累计 {ever:,}。"
  no_tokens: 还没有消耗过 Token。
mcp:
  no_dream: 还没复盘过。
  no_report: "没有 {date} 的报告。这里只能查到最近 {days} 天的报告。"
  wrong_token: "请在请求头“Authorization: Bearer 令牌”中提供 mcp.token。"
  cannot_listen: "无法监听 {host} 的 {port} 端口：{cause}。请给 --http 换一个地址。"
  no_token: "通过 HTTP 提供服务必须设置令牌。请把 mcp.token 设为至少 {length} 位的随机字符。"
