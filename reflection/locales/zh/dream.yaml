progress:
  reading: 正在读对话
  drafting: 正在起草并复核补丁
  counting: 正在统计失败的调用
  trying: "正在用日志试运行拦截"
label:
  denied: "{name} 未获批准"
  blocked: "{name} 被安全规则拦截"
  memory_full: Agent 的记忆满了
  mcp_down: "MCP 服务 {name} 连不上"
  browser_down: 浏览器启动不了
  fake_ip: 公网站点被当成内网地址拦截
  login_expired: "{name} 的登录已过期"
  cron_skill_missing: "定时任务缺少技能 {name}"
  empty_search: "{name} 搜不到结果"
  rate_limited: "{name} 触发限流"
  tool_missing: "{name} 没启用"
  antibot: "{name} 遇到反爬"
  command_missing: "{name} 没安装"
  module_missing: "缺少模块 {name}"
  package_missing: "找不到软件包 {name}"
  broken_program: "{name} 启动不了"
  bad_arguments: "{name} 参数传错"
  http: "请求返回 HTTP {name}"
  not_configured: "{name} 没配置好"
  timeout: "{name} 超时"
  unreachable: "{name} 连不上"
  disk_full: 磁盘满了
  permission: "{name} 权限不够"
  path_missing: "{name} 找不到文件"
  exception: "脚本抛出 {name}"
  other: "{name} 报错"
  loop: "{name} 反复重试无果"
  correction: "你纠正了 Agent"
  wish: 你提过的一项要求
  request: 你总得提醒的一个步骤
  memory: Agent 记错了一件事
  false_claim: Agent 没做到却说做完了
  wrong_result: 错误的结果被当成了成功
  waste: 有多余的步骤
  routine: 同一套流程每次都从头做
  job_fails: "定时任务 {name} 运行失败"
  job_stalled: "定时任务 {name} 不再运行"
  job_undelivered: "定时任务 {name} 的结果发不出去"
  job_empty: "定时任务 {name} 一直没有产出"
  unanswered: "{name} 上的消息没有得到回复"
  correction_by_others: "有人纠正了 Agent"
  wish_by_others: "别人提的要求"
  request_by_others: "别人反复要求的步骤"
cause:
  blocked: "这次调用被 Agent 自带的安全规则拒绝了。"
  memory_full: "{name} 已到容量上限，新内容写不进去。"
  mcp_down: "Agent 与 MCP 服务 {name} 之间没有可用的连接。"
  browser_down: 浏览器或它的依赖缺失，或者启动失败。
  fake_ip: "Agent 把公网站点当成了内网地址，通常是代理的 fake-ip 模式或 DNS 故障所致。"
  login_expired: "{name} 已保存的登录状态或令牌失效了。"
  cron_skill_missing: "任务指定了技能 {name}，但 Hermes 找不到它，只能不带它运行。"
  empty_search: 搜索有响应，但没有任何结果。
  rate_limited: 调用太频繁，被服务方拒绝。
  denied: 这条命令需要批准，但没有获批。
  tool_missing: "Agent 调用了 {name}，但这个 Profile 并没有提供该工具。"
  antibot: 网站对直接抓取返回的是反爬验证，而不是正文。
  command_missing: "Shell 找不到 {name} 这个程序。"
  module_missing: "运行代码的解释器里没有 {name} 模块。"
  package_missing: "软件源里没有 {name}。"
  broken_program: 程序文件在，但系统运行不了。
  bad_arguments: 传入的参数和工具要求的不一致。
  http: "服务器返回了状态码 {name}。"
  not_configured: 这个工具缺少必需的配置、密钥或程序。
  timeout: 调用耗时超过了时限。
  unreachable: 主机无法解析或连接不上。
  disk_full: 没有可写入的空间了。
  permission: Agent 所用的系统用户无权这样做。
  path_missing: 调用里写的文件或目录不存在。
  exception: "Agent 写的代码抛出了 {name}，详见依据。"
  other: 除报错本身外暂无更多线索，详见依据。
  loop: 几乎相同的调用试了一遍又一遍，结果都一样。
  correction: 你指出过 Agent 做错了。
  wish: 你说过希望这件事怎么做。
  request: 这一步要你开口它才做。
  memory: 你说的和 Agent 记忆里的不一致。
  false_claim: Agent 的说法和实际的调用对不上。
  wrong_result: 调用或回答看似正常，其实不对。
  waste: 模型发现了不必要的步骤。
  routine: 同样的步骤一再出现。
  job_fails: "它上一次运行以出错告终。"
  job_stalled: "它几小时前就该运行，却没有运行。"
  job_undelivered: "它运行了，但结果没有送到聊天里。"
  job_empty: "它最近几次运行都没有结果。"
  unanswered: "那里最近的几条消息都没有回复，通常是模型服务商拒绝了请求。"
  correction_by_others: "有人告诉 Agent 它做错了。"
  wish_by_others: "有人说了希望怎么做。"
  request_by_others: "有人不得不开口要求这一步。"
incident:
  antibot: "返回的是反爬页面，不是正文：{excerpt}"
  empty_search: "搜索没有结果：{excerpt}"
  timeout: 命令超时
  exit_code: "退出码 {code}"
  no_output: （没有输出）
  loop: "{n} 次 {call} → {line}"
model:
  not_relayed: 它的 Agent 无法代为发送请求
  slow: "{seconds} 秒内没有回复，可调大 budget.seconds_per_reply"
  endless: 回复一直没有结束
  unreachable: "连接不上（{cause}）"
  unusable: "连续两次回复都无法使用（{cause}）"
  only_thinks: "思考了 {n} 个 token 仍未作答。请在 request_fields 里调低思考强度，或换一个模型"
  silently_cut: "它只读了提示词中的 {n} 个 token。请调大上下文；Ollama 可设置 OLLAMA_CONTEXT_LENGTH"
  reply_cut: "留给回复的空间只有 {n} 个 token"
  failed: "模型 {name} 调用失败：{cause}"
  given_up: "模型 {name} 接连失败，本次不再调用。"
  too_long: "模型 {name} 的上下文太小，请求缩短后仍放不下：{cause}"
  filtered: "模型 {name} 的内容审核拒绝了一个请求，已跳过该请求：{cause}"
  over_budget: budget.tokens_per_dream 已用完，部分工作留到下次。
  not_borrowed: "无法借用 profile {profile} 的模型：{cause}。如需另选模型，请在 dreambot 的配置里设置 model.base_url、model.api_key 和 model.name；不用模型则写 model: none。"
  own_fields: "不能包含 {names}，这些字段由 dreambot 自己设置"
  notes_lost: "模型的 {total} 条笔记中有 {lost} 条被丢弃：引文在日志里找不到，或格式不对。换一个更强的模型会少丢一些。"
status:
  pending: 待批
  applied: 已应用
  rejected: 已拒绝
  undone: 已撤销
  stale: 已失效
  expired: 已过期
  superseded: 已被取代
  dropped: 复核未通过
  gone: 已被移除
  new: 新发现
  still_exists: 仍在发生
  improved: 有改善
  fixed: 已修复
  unverified: 尚待观察
  regressed: 再次出现
  worked_around: 已绕开
  kept: "据模型判断，{judged} 次里做到 {kept} 次"
  corrected: 记忆已更正
  cleared: "已不再出错"
level:
  high: 高
  medium: 中
  low: 低
rule:
  missing_tool: "如果工具列表里没有 `{old}`（报“{error}”），就改用 `{new}`。"
  tool: "如果 `{old}` 报“{error}”，不要重试，改用 `{new}`，输入不变。"
  program: "如果 `{old}` 报“{error}”，就改用 `{new}`。"
  flag: "如果 `{name}` 报“{error}”，把 `{old}` 换成 `{new}`。"
  flag_added: "如果 `{name}` 报“{error}”，就加上 `{new}`。"
  argument: "如果 `{name}` 报“{error}”，把参数名 `{old}` 换成 `{new}`。"
  argument_added: "如果 `{name}` 报“{error}”，就补上参数 `{new}`。"
  summary: "{old} 失败时改用 {new}。"
  summary_added: "{name} 失败时加上 {new}。"
  cue: "使用 {name} 前先读。{description}"
  unread: "{skill} 里已经写了这条经验，但出错的对话都没加载它。"
  cue_summary: "在描述里写明：使用 {name} 之前先加载它。"
  an_error: 错误
draft:
  refused: "{id} 的补丁被拦下了。{reason}"
  unchecked: 模型没有回应复核请求。
  no_grounds: 日志里没有证据表明这个办法管用。
  asked_by: "（这是 {names} 的要求，不是主人的。）"
  doubtful: "复核认为这几句话还不足以定为规则。如果再出现，会重新起草。"
revise:
  too_long: "请写出修改意见，最多 {limit} 字。"
  no_model: 修改补丁需要模型，请在配置的 model 下设置一个。
  declined: "模型没有做出修改。{reason}"
  unchanged: "{id} 改完和原来一样，所以没有改动。换个说法再试试。"
  fixed_profiles: "{id} 只针对特定的文件，不能更换 Profile。"
summary:
  header: "🌙 {date:%-m月%-d日}复盘 · {profiles} 个 Profile · {sessions} 个会话"
  header_single: "🌙 {date:%-m月%-d日}复盘 · {sessions} 个会话"
  quiet: "🌙 {date:%-m月%-d日}看了 {sessions} 个会话，没有需要你处理的事。"
  nothing_new: "🌙 {date:%-m月%-d日}看了 {sessions} 个会话：{n} 个老问题还在，没有别的情况。"
  model_failed: "⚠️ 模型调用失败，本次只有统计，见 /status"
  unread: "⚠️ {n} 个 Profile 的日志读不了"
  waiting: "📝 {n} 个补丁待批"
  in_hermes: "📥 Hermes 队列里还有 {n} 条待处理"
  todo: "🔧 等你动手：{title}，{n} 次"
  trouble: "{mark} {title}，{n} 次"
  corrected: "{mark} {title}，{n} 次（你纠正过）"
  fixed: "✅ 已修复：{title}"
  improved: "📉 变少了：{title}"
  regressed: "🔁 又出现了：{title}"
  figures: "，出错率 {before:.0%} → {after:.0%}（{n} 次）"
  broke: "🧭 违背原则：{title}"
  open_todos: "🌙 {date:%-m月%-d日}看了 {sessions} 个会话。还有 {n} 项待办等你动手，见 /pending。"
  came_back: "🔁 标记修好后又出错了：{title}"
  tip: "💡 {title}，{n} 次"
  worked_around: "↪️ 已绕开，但还没修好：{title}"
  kept: "✅ 据模型判断，{judged} 次里做到 {kept} 次：{title}"
  broken: "⚠️ 据模型判断，{judged} 次里有 {broken_though_reached} 次没做到：{title}"
  outage: "🔧 需要你处理：{title}"
  corrected_by_others: "{mark} {title}（{n} 次），有人出面纠正"
  who: "❓ 有好几个人在用 Agent，哪个是你？/owner"
  unchecked: "⚠️ 有些情况没能检查：/status"
  short_of_reading: "⏳ 预算用完，{n} 个对话下次接着读，你不用管"
  short_of_drafting: "⏳ 预算用完，部分草稿下次接着写，你不用管"
  short_of_answers: "⚠️ 部分模型回答缺失或不可用；连续出现请看 /status"
  short_of_model: "⚠️ 有些对话没有模型可读，需要配置，见 /status"
  still_needed: "🌙 {date:%-m月%-d日}看了 {sessions} 个会话，没有新情况；还有 {n} 件事等你处理，见 /pending。"
  plugin: "🔌 {words}：{action}"
  unheard: "📭 有 {missed} 次用得上，却没送到 Agent：{title}"
reply:
  interrupted: "服务商多次中断了回复（{reason}）"

team:
  corrected: "💬 Agent 在 {n} 个对话里被纠正过"
  taught: "📚 它新学了 {n} 条对所有人生效的经验"
  waiting: "📝 {n} 项改进等待审批"
  quiet: "🌙 {date:%-m月%-d日}看了 {sessions} 个会话，没有新问题。"
  outage: "🔧 暂时用不了：{title}"
  todo: "🔧 配置好之前会一直失败：{title}，{n} 次"
  trouble: "{mark} {title}，{n} 次"

week:
  title: "📊 本周小结"
  nothing: "这周没有可统计的内容。"
  compared_you: "上周你纠正了它 {before} 次，这周 {now} 次。"
  alone_you: "这周你纠正了它 {now} 次。"
  compared_people: "Agent 上周被纠正 {before} 次，这周 {now} 次。"
  alone_people: "Agent 这周被纠正 {now} 次。"
  unread: "模型读过的对话太少，这周的纠正次数没有统计。"
  said_again: "🔁 你又说了 {n} 遍：{title}"
  kept: "✅ 据模型判断，经验用上 {judged} 次，做到 {kept} 次"
  stops: "🛑 拦下 {stopped} 次调用，其中 {heeded} 次 Agent 改了做法"
  fixed: "✅ {n} 种原本出错的调用恢复正常"
  failing: "🟠 {n} 种调用仍在反复出错"
  conversation: "💰 最贵的对话（{time}）：{cost}"
  job: "💰 任务“{name}”跑了 {runs} 次：{cost}"
  priced: "{tokens:,} token，约 ${dollars:.2f}"
  unpriced: "{tokens:,} token"
  own_tokens: "🌙 复盘用了 {tokens:,} token"
