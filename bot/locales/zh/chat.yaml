model_status:
  ok: 模型正常
  partial: 模型分析不完整
  failed: 模型调用失败
  none: 未使用模型
card:
  in_profiles: "{profiles} 中："
  todo_title: "🔧 {id} · {title}"
  muted: "🔕 已不再提醒"
  done: "✅ 已标记为修好，之后几晚会验证效果。"
  private: "这条涉及隐私，只给审批人看。请私聊我发送 /pending。"
  todo_steps: 解决办法：
  memory: Agent 的记忆
  profiles: "用于 {profiles}"
  confidence: "置信度{level}"
  cleared: "✅ 已不再出错。"
  erased: "相关对话已被删除或遗忘，由此得出的内容已清除。"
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
  connect: "🔌 接入"
  all_profiles: 所有 Profile
  only: "只给 {profile}"
  only_first: 只给第一个
  only_me: "只给我"
  everyone: "对所有人"
  no_stop: "批准但不拦"
  all_agents: "用于所有 Agent"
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
  issue: "{mark} {id} {title} · {times} 次 · {status}"
  more_issues: "……另有 {n} 个，见完整报告。"
  issues_hint: "查看依据：`/why {id}`"
  no_issues: 目前没有反复出现的问题。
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
  queue: "待批补丁：{patches_waiting} 个"
  tokens: "Token 用量：上次 {tokens_last_dream:,}，近 30 天 {tokens_30_days:,}"
  channel_ok: "{channel}：正常"
  channel_idle: "{channel}：未连接"
  channel_problem: "⚠️ {channel}："
  warnings: "上次复盘的警告："
  nothing_matches: "没有找到包含这些词的问题或补丁。`/issues` 可以查看反复出现的问题。"
  also_matches: "另见：{ids}"
  checked: 复核没有发现问题。
  no_lessons: 还没有批准过任何经验。可以用 /teach 教一条。
  lessons_hint: "撤销某一条：`{undo} {number}`"
  more_lessons: "……另有 {n} 条较早的，见完整报告。"
  orphans: 数据库里没有记录的备份：
  orphan: "备份 {number} · {name} · {patch}"
  unread: "等待模型阅读：{conversations_unread} 次对话，含你的 {messages_unread} 条消息"
  plugin: "{profiles}：{state}"
  why_what: "请在后面写上编号或关键词，如 `/why 41`、`/why issue-7` 或 `/why nginx`。"
  private: "这条涉及隐私，只给审批人看。请私聊我。"
  unsent: "待发消息：{posts_waiting} 条"
  need: "• {kind}：{words}\n  {action}"
  settled: "另有 {n} 个已解决、已教过、已拒绝或不再提醒：`/issues all`"
  all_settled: "没有未解决的问题。`/issues all` 可查看已了结的 {n} 个。"
menu:
  dream: 立即复盘
  pending: 待批的补丁
  issues: 反复出现的问题
  history: 技能的改动记录
  report: 完整报告（网页）
  status: 运行状态
  help: 全部命令
  lessons: Agent 学到的经验
  teach: 教 Agent 一条经验
chat:
  which_stop: "请写出经验的编号和要拦截的命令：/stop 41 git push --unless-ran make test；取消用 /stop 41 --remove"
  which_scope: "请写出一条经验的编号和它的适用范围：/scope 41 我、/scope 41 所有人、/scope 41 all、/scope 41 2030-01-31、/scope 41 --project shop"
  help: |-
    直接说话就行：
    “41 批准 42 拒绝”“全部批准”
    “记住 改 nginx 前先备份”
    “早报那个怎么回事”
    “忘掉表格那条”
    “暂停一周”

    审批
    /pending 等你处理的事
    /approve 41 批准，/reject 41 太长 拒绝
    /revise 41 再短一点 修改，/cancel 取消
    /undo 41 撤销，/reopen 41 重新审批

    教 Agent
    /teach 内容，/lessons 已学到的经验
    /stop 41 git push 遇到这个命令先拦一次
    /scope 41 我 也可写“所有人”或截止日期
    /profiles 41 all 用于哪些 Agent
    /share 目录 把项目的经验写进项目
    /connect 安装插件和钩子

    问题
    /issues 未解决的，/why 41 或关键词 看依据
    /fix 7 现在就起草补丁
    /done 7 我已修好，/forget 7 清除引文
    /mute 7 不再提醒，/unmute 7 恢复提醒

    其他
    /dream 立即复盘，/report 完整报告
    /history 改动记录，/status 运行状态
    /pause 暂停，/resume 恢复
    /owner 指明哪个是你，/pair 配对码
  help_for_strangers: "我是 dreambot。要和我配对，请在服务器上运行 `dreambot pair`，再把它输出的那一行发给我。"
  one_at_a_time: "一次只能处理一个，这条命令没有执行。"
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
  teaching: 收到，卡片随后就到。
  which_profiles: "请写出一个补丁和它的 Profile，如 `/profiles 41 all` 或 `/profiles 41 default`。现有：{known}。"
  what_to_teach: "请在后面写上要教的内容，如 `/teach 改 nginx 前先备份`。"
  which_project: "请写明项目目录，例如 `/share ~/src/shop`。"
  none_shown: "这里展示过的卡片都已处理。发送“待批”可查看其余的。"
  id_or_place: "{number} 可能指 {id}，也可能指 {other}，所以没有执行。请写成“批准”加卡片上的编号。"
  no_such_card: "最近一批只有 {n} 张卡片，所以没有执行。发送“待批”可重新查看。"
  contradiction: "同一张卡片既批准又拒绝，所以没有执行。"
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
  fix: "修复"
  why: "为什么"
owner:
  title: "哪一个是你？"
  why: "有好几个人在和你的 Agent 对话。只有你的话可以更正它的记忆；来自别人的经验会写明是谁说的。"
  by_id: "没有按钮的人，请发送 `/owner` 加上对方的 ID。"
  none: "都不是"
  nobody: "除了终端里的对话，还没有人和 Agent 聊过。"
  no_such: "没有这个 ID 的人和 Agent 聊过。`/owner` 会列出聊过的人。"
  is_none: "他们都不算作你。"
  unknown: "有好几个人在和 Agent 对话，还不知道哪个是你。请用 `dreambot owner` 指明。"
  is: "✅ 你是：{names}"
forget:
  done: "已清除，以后也不会再读。"
  lessons: "这些经验以它为依据，仍然有效：{ids}。可用 `undo` 撤销。"
  what: "请指明一个问题，例如 `forget 7`；或一次对话，例如 `forget --session ID`。"
  working: "正在清除…"

pause:
  begun: "⏸ 已暂停到 {time}：不再每晚复盘，也不会主动发消息。用“恢复”（resume）可提前结束。"
  ended: "▶️ 已恢复。下次复盘会补读这段时间的对话。"
  how_long: "请写明 1 到 {limit} 天，例如“暂停 3 天”或“暂停一周”。"

bare_words:
  help: "帮助 你好 怎么用 菜单"
  pending: "待批 待办 待审批"
  issues: "问题"
  lessons: "经验"
  status: "状态"
  report: "报告 周报"
  history: "历史 改动记录"
  dream: "复盘"
  resume: "恢复 取消暂停"

talk:
  help: "没听明白。可以说“待批”“记住 ……”，或发送 /help。"
  teach: "要把这条教给 Agent，请在前面加上“记住”或 /teach 再发一次。"
  undo: "撤销这条经验？`{command}`"
  mute: "不再提醒这个问题？`{command}`"
  done: "这个问题已经修好了？`{command}`"
  fix: "为这个问题起草补丁？`{command}`"
  pause: "暂停 {days} 天？`{command}`"
  dream: "现在就复盘？`{command}`"
  "yes": "确定"
  revise: "修改这一条？`{command}`"
