page:
  lang: zh-CN
  title: 复盘报告
  last_dream: "上次复盘 {time} · {model}"
  footer: "由 dreambot 生成于 {time}。内容引用了 Agent 的日志，转发前请留意。"
  no_dream: 还没复盘过
  no_dream_hint: 第一次复盘会读取 Agent 近 30 天的日志。之后就能在这里看到哪些问题反复出现，修复是否见效。想现在开始，请运行
  warnings: "上次复盘的警告"
  show_more: "再看 {n} 项"
  more: "……另有 {n} 项。"
  more_issues: "……另有 {n} 个，运行 `dreambot issues` 可查看全部。"
  failure_rate: 工具调用失败率
  calls_label: 工具调用次数与失败次数的变化
  calls_failed: 失败的调用
  calls_worked: 成功的调用
  no_calls: 还没有读到工具调用。
  column_day: 按天
  column_days: "每 {n} 天"
  open: 未解决的问题
  none_open: 目前没有反复出现的问题。
  one_offs: 偶发问题与试探性调用
  muted: 不再提醒
  last_seen: "最近一次 {day}"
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
  diff_of: "{file} · {profiles}"
  optimizations: 优化建议
  alignments: 原则遵守情况
  principle: "“{words}”"
  kept: 遵守
  broken: 违背
  growth: 补丁带来的文件增长
  bytes_added: "{n:+,} 字节"
  skill_size: "最近一次改动后共 {size:,} 字节"
  tokens: Token 用量
  tokens_spent: "上次 {last:,}，近 30 天 {month:,}，累计 {ever:,}。"
  no_tokens: 还没有消耗过 Token。
  gap_old: "数据已过时：上次复盘是 {days} 天前，之后的对话都没算进来。发送 `/dream` 立即补上；运行 `dreambot doctor` 查看为什么没有按时复盘。"
  gap_unreadable: "数据不全：上次复盘没能读取 {profiles} 的日志。请运行 `dreambot doctor` 查看原因。"
  gap_empty: "没有找到近 7 天的对话。如果这几天用过 Agent，请运行 `dreambot doctor` 确认读的是哪份日志。"
  gap_model: "上次复盘时模型调用失败，这里只有不靠模型就能统计的内容。请运行 `dreambot doctor` 查看原因。"
  needs_you: 等你处理
  nothing_needs_you: 今天没有需要你处理的事。
  act_undo: "撤销：`/undo {number}`"
  act_connect: "接入：`/connect`"
  where_to_act: "命令在聊天里发送；在终端里，`/approve` 写成 `dreambot approve`。"
  figure_rate: 调用失败率
  figure_corrections: "被纠正的对话"
  change_better: "↓ 好转，上周 {before}"
  change_worse: "↑ 变差，上周 {before}"
  change_same: "没有明显变化，上周 {before}"
  change_unknown: 还没有上周可比
  not_known: 缺少数据
  figure_stopped: "已修复 {fixed}，已绕开 {around}"
  figure_lessons: 学到的经验
  lessons_in_force: 目前在用
  corrections: "被纠正的对话占比"
  what_corrections_are: "在模型读过的对话里，Agent 被指出做错了的占多少。"
  no_conversations: "还没有模型读过有人参与的对话，所以没有统计纠正次数。"
  none_known: 已读到的数据里没有。
  how_counted: 比例按做过这件事的对话计算；长对话每天算一次。
  stopped: 不再出错的问题
  what_stopped_means: "“已修复”：这件事本身已连续多次成功，不是碰巧。“已绕开”：Agent 换了办法，缺的东西仍然没有。"
  wishes: 你的要求、重复流程与可省的步骤
  evidence: 依据
  private: "这条涉及隐私，只有审批人能看：请在私聊中发送 `/pending` 或 `/why {id}`。"
  about: "针对 {id}"
  mark_gone: "{id} 被覆盖"
  while_it_stood: 补丁在时
  after_it_left: 补丁撤下后
  failed_of: "{chances} 次里错 {failures} 次"
  lessons: Agent 学到的经验
  more_lessons: "……另有 {n} 条，运行 `dreambot lessons` 可查看全部。"
  more_waiting: "……另有 {n} 个，运行 `dreambot pending` 可查看全部。"
  other_changes: 其他改动与已撤下的补丁
  has_bypass: 会关闭安全保护
  last_7_days: 近 7 天
  change_too_few: "样本太少，看不出变化"
  not_read: "还没有模型读过"
  stops: "🛑 拦截：{calls}"
  after_last_patch: 最近一次应用后
  kept_of: "做到 {kept}/{judged}"
  without_it: "没有补丁时"
mcp:
  no_dream: 还没复盘过。
  no_report: "没有 {date} 的报告。这里只能查到最近 {days} 天的报告。"
  wrong_token: "请在请求头“Authorization: Bearer 令牌”中提供 mcp.token。"
  cannot_listen: "无法监听 {host} 的 {port} 端口：{cause}。请给 --http 换一个地址。"
  no_token: "通过 HTTP 提供服务必须设置令牌。请把 mcp.token 设为至少 {length} 位的随机字符。"
  private: "{id} 涉及隐私，只有审批人能在私聊或终端里查看。"
