model_status:
  ok: 模型正常
  partial: 模型分析不完整
  failed: 模型调用失败
  none: 未使用模型
card:
  title: "{id} · {skill}"
  where: "{profiles} · 置信度：{confidence}"
  failed: "{chances} 次相关对话中有 {episodes} 次出错，最近一次 {last}"
  seen: "在 {episodes} 次对话中出现，最近一次 {last}"
  worked: "随后奏效的做法（{worked}/{struck} 次）："
  said: "你说过："
  first_pitfall: 第一条经验会新建这个技能，之后每条只追加自己那一行。
  in_profiles: "{profiles} 中："
  bypass: "⚠️ 这会关闭一项安全保护："
  bundled: "⚠️ 这是内置技能：改动保留期间，Hermes 不会再更新它。"
  hub: "⚠️ 这是从 Hub 安装的技能：下次更新会覆盖这处改动。"
  linked: 这个 SKILL.md 是链接，实际改动的是它指向的文件。
  restart: 应用后请重启 Hermes，技能列表才会更新。
  automatically: 自动应用
  todo_title: "🔧 {id} · {title}"
  todo_count: "{episodes} 次对话里共出错 {count} 次。解决办法："
  muted: "🔕 已不再提醒"
  done: "✅ 已标记为修好，之后几晚会验证效果。"
source:
  import: 从文件导入。
  hermes: 来自 Hermes 自己的审批队列。
  revision: 已按你的意见修改。
  removal: 删除之前加入的一条经验。
  restore: 恢复备份。
rehearsal:
  passed: "演练：改前 {tries} 次中重犯 {old_repeats} 次，改后 {new_repeats} 次"
  inconclusive: "演练结果不明显：改前 {tries} 次中重犯 {old_repeats} 次，改后 {new_repeats} 次"
  failed: "演练未通过：改前 {tries} 次中重犯 {old_repeats} 次，改后 {new_repeats} 次"
  unprovoked: "演练没能复现这个错误（改前改后各 {tries} 次），请以日志为准"
  harmful: "演练未通过：改后会带偏原本正确的调用"
  skipped: "未演练：{why}"
outcome:
  pending: "已恢复为待批。"
  applied: "✅ 已应用（{done}/{total} 个文件），{time} · {by}"
  undone: "↩️ 已撤销，{time} · {by}"
  rejected: "❌ 已拒绝，{time} · {by}"
  stale: "⚠️ 已失效：和技能现在的内容对不上，没有写入。"
  expired: "⌛ 一直无人处理，已过期。"
  superseded: "✏️ 已由 {id} 取代。"
  in_hermes: 已在 Hermes 的队列里处理。
  dropped: 演练未通过，已放弃。
  gone: "👻 补丁写入的内容已不在技能里。"
  reason: "原因：{reason}"
  problem: "⚠️ {profiles}：{problem}"
button:
  approve: ✅ 批准
  reject: ❌ 拒绝
  undo: ↩️ 撤销
  why: 依据
  revise: 修改
  reopen: 重新审批
  retry: 重试
  done: "✅ 已修好"
  mute: "🔕 不再提醒"
  unmute: "恢复提醒"
reason:
  wrong: 内容不对
  wrong_skill: 放错技能
  too_wordy: 太啰嗦
  one_off: 偶发情况
issue:
  done: "{id} 已标记为修好，之后几晚会验证效果。"
  mute: "{id} 不再提醒，但仍会计数。"
  unmute: "{id} 已恢复提醒。"
  muted: "不提醒"
digest:
  issue: "{mark} {id} {title} · {episodes} 次对话 · {status}"
  more_issues: "……另有 {n} 个，见完整报告。"
  issues_hint: "查看依据：`/why {id}`"
  no_issues: 目前没有反复出现的问题。
  no_evidence: 这个补丁没有附带日志证据。
  counts: "{days} 天内，{episodes} 次对话共出现 {count} 次（{profiles}），浪费了 {wasted} 次调用"
  before_after: "出错次数/尝试次数：之前 {before}，之后 {after}"
  with_lesson: "加载了补丁内容时：{tally}；每次出错浪费的调用：{before:.1f} → {after:.1f}"
  todo: "待办："
  skill: "{skill}（{profile}）· {size:,} 字节，补丁累计 {growth:+,}"
  apply: "{time} 应用 {id} · {by} · {growth:+} 字节"
  undo: "{time} 撤销 {id} · {by} · {growth:+} 字节"
  backup: " · 备份 {number}"
  no_such_history: 没有这个技能的改动记录。
  more_skills: "……另有 {n} 个。查看某一个：`/history 技能名`"
  no_history: 还没有改过任何技能。
  running: 服务正在运行。
  not_running: "服务没有运行。可用 `dreambot init --service` 或 `dreambot run` 启动。"
  last_dream: "上次复盘：{time}（{model}）"
  no_dream: 还没复盘过。
  next_dream: "下次复盘：{time}"
  queue: "待批补丁 {patches_waiting} 个，待发消息 {posts_waiting} 条"
  tokens: "Token 用量：上次 {tokens_last_dream:,}，近 30 天 {tokens_30_days:,}"
  channel_ok: "{channel}：正常"
  channel_idle: "{channel}：未连接"
  channel_problem: "⚠️ {channel}："
  warnings: "上次复盘的警告："
menu:
  dream: 立即复盘
  pending: 待批的补丁
  issues: 反复出现的问题
  history: 技能的改动记录
  report: 完整报告（网页）
  status: 运行状态
  help: 全部命令
chat:
  help: |-
    /dream [小时数] 立即复盘
    /pending 待批的补丁
    /approve 41 批准，/reject 41 [原因] 拒绝
    /undo 41 撤销，/reopen 41 重新审批
    可以一次写多个：/approve 41 42；也可以直接说：批准 41
    /revise 41 再短一点 按意见修改（也可以点“修改”，/cancel 取消）
    /why 41、/why issue-7 查看依据
    /issues 反复出现的问题
    /done 7 这个问题我已手动修好
    /mute 7 不再提醒，/unmute 7 恢复提醒
    /history [技能] 改动记录，/report 完整报告，/status 运行状态
    /pair 配对码（在服务器上运行 `dreambot pair` 获取）
  help_for_strangers: "我是 dreambot。要和我配对，请在服务器上运行 `dreambot pair`，再把它输出的那一行发给我。"
  one_at_a_time: 一次只能修改一个补丁，这条命令没有执行。
  paired_approver: 配对成功，你已成为审批人。这个群仍然只接收摘要，卡片会私聊发给你。
  hint: 发送 /help 查看可用命令。
  not_approver: 只有审批人才能操作。要成为审批人，请在服务器上运行 `dreambot pair`。
  summary_only: 这个群只接收摘要，请私聊我发送该命令。
  too_fast: 操作太频繁，请过一分钟再试。
  too_long: "消息超过了 {limit} 个字符。"
  too_old: 这条命令是在我离线时发的，所以没有执行。如仍需要，请再发一次。
  failed: "操作失败：{cause}。数据没有丢失，解决后可以重试。"
  wrong_code: 配对码不对、已用过或已过期。请运行 `dreambot pair` 重新获取。
  too_many_codes: 输错次数太多，请一小时后再试。
  paired_chat: 配对成功。你已成为审批人，摘要和卡片会发到这里。
  paired_summary_chat: 配对成功。这里会收到每晚的摘要，不会收到卡片。
  bad_hours: "小时数应是 1 到 {limit} 之间的整数，如 `/dream 24`。"
  dreaming: "🌙 开始复盘，完成后把摘要发给你。"
  joining: "🌙 已经在复盘了，完成后把摘要发给你。"
  dream_failed: "⚠️ 这次复盘失败了，没有摘要。可以运行 `dreambot doctor` 排查。"
  job_failed: "⚠️ 操作失败。"
  busy: 上一个请求还在处理，请稍候。
  timed_out: "运行超过 {hours} 小时，已中止。"
  killed: 进程被系统终止，可能是内存不足。
  none_waiting: 没有待批的补丁。
  more_waiting: "后面还有 {n} 个。先处理几个，再发 /pending。"
  revising: "正在修改 {id}，新卡片随后就到。"
  ask_wish: "{id} 要怎么改？请在 {minutes} 分钟内直接把意见发给我，不改了就发“取消”。之后也可以发送 `/revise {number} 再短一点`"
  ask_wish_in_group: "{id} 要怎么改？请在 {minutes} 分钟内 @ 我或回复这条消息，写上意见，不改了就写“取消”。之后也可以发送 `/revise {number} 再短一点`"
  cancelled: 好的，不再等你的修改意见了。
people:
  approver: 审批人
  chat: 接收摘要和卡片
  summary_chat: 只接收摘要
  nobody: 还没有审批人，请运行 `dreambot pair`。
  in_settings: "{id} 写在配置文件里，请在那里删掉后重启服务。"
  unknown: "没有 ID 为 {id} 的已配对审批人或聊天。"
  removed: "已移除：{ids}。"
service:
  already_running: 已经有一个 dreambot 在使用这个状态目录。
  started: "已启动，渠道：{channels}"
  stopped: 已停止
  bad_proxy: "代理地址无法使用。ALL_PROXY 和 HTTPS_PROXY 必须以 http://、https://、socks5:// 或 socks5h:// 开头。"
  dropped: "有一条消息生成失败，已丢弃（{cause}），详情见日志。"
  no_channel: 已启动；未配置聊天渠道，只复盘和写报告
web:
  unreachable: "连不上 {host}（{cause}）。"
  status: "{host} 返回 HTTP {status}，请检查地址和凭据。"
  not_json: "{host} 返回的不是 JSON，请检查地址。"
ids:
  nothing_else: "这里只能写编号，如 `3 4`。这条命令没有执行。"
  ambiguous: "分不清其中的数字是编号还是正文，所以没有执行。请在编号后加冒号：`3 4：太长`，或 `3：4 个步骤太多`。"
  not_the_quoted: "你回复的是 {id}，开头却是别的数字，所以没有执行。请先写编号和冒号，或者不引用直接发送。"
  stopped: "⚠️ 处理到 {id} 时中止：{cause}"
  untried: "未处理：{ids}"
plain_words:
  approve: 批准 同意 通过
  reject: 拒绝 驳回
  undo: 撤销
  reopen: 重新审批
  revise: 修改
  done: 已修好
  mute: 不再提醒
  unmute: 恢复提醒
  cancel: 取消 算了
