card:
  title: "{id} · {name}"
  standing: 常驻经验
  why: 原因：
  doubt: 复核时有疑问：
  bypass: "⚠️ 这会关闭一项安全保护："
  bundled: "⚠️ 这是内置技能：改动保留期间，Hermes 不会再更新它。"
  hub: "⚠️ 这是从 Hub 安装的技能：下次更新会覆盖这处改动。"
  linked: 这个文件是链接，实际改动的是它指向的文件。
  automatically: 自动应用
  second_offer: "你拒绝过针对这件事的 {id}，但之后又出面提醒了好几次。这次再拒绝，就不会再问了。"
  unchecked: "⚠️ 未经复核：复核没有给出可用的回答。"
  caution: "⚠️ 这是你自己的话，所以放行。请确认：{what}"
  settings: Hermes 的配置
  by_hand: "手动修改"
  project: "项目说明文件"
grounds:
  said: "原因：你在 {n} 次对话里说过。"
  said_once: 原因：你说过。
  cure: "原因：这个办法在 {n} 次对话里奏效过。"
  routine: "原因：同样的步骤在 {n} 次对话里重复做过。"
  cause: "原因：同一个问题在 {n} 次对话里出现过。这个办法还没实际验证过。"
  stepped_in: "原因：有 {n} 次对话都要你出面提醒。"
  stepped_in_once: 原因：你出面提醒过。
  by_another: "依据：{name} 在 {n} 次对话中这样说过。这不能确认是你本人的话。"
  mended_afterwards: "原因：有 {n} 次对话都这样失败。比如这一次，Agent 事后才返工改好："
effect:
  next_turn: "⏱ 从 Agent 的下一轮回复起生效，已打开的对话也一样。"
  with_failure: "⏱ 下次加载这个技能时生效；再遇到这个报错时也会立即提醒 Agent。"
  after_restart: "⏱ 插件还需要重启一次 Hermes，之后生效，已打开的对话也一样。"
  unconnected: "⏱ 目前要等 Agent 自己加载 local-pitfalls 才生效，已打开的对话还要先 `/new`。“接入”（`/connect`）会给 Hermes 装一个小插件，让它对所有对话生效。"
  skill: "⏱ Agent 下次加载这个技能时生效；已经加载过它的对话需要 `/new`。"
  listing: "⏱ 重启 Hermes、技能列表更新之后，在新对话（`/new`）里生效。"
  memory: "⏱ 在新对话里生效；已打开的对话要 `/new` 之后才会用新的记忆。"
  plugin_failing: "⏱ 插件运行出错，目前要等 Agent 自己加载 local-pitfalls 才生效。“接入”（`/connect`）会重装插件，`/status` 可查看报错。"
  settings: "⏱ 各 Profile 的 Hermes 重启后生效。批准后会向 Hermes 确认这个工具是否已可用。"
  unheard: "⏱ 插件的内容目前传不到 Agent，要等它自己加载 local-pitfalls 才生效。`/status` 可查看原因。"
  with_subject: "⏱ 从 Agent 下一轮回复起，谈到相关话题时生效。"
  disabled: "⏱ 这个技能已停用，重新启用后才生效。"
  personal_unconnected: "⏱ 只能通过插件生效，而插件目前没有工作。点“连接”（`/connect`）安装，`/status` 可查看状态。"
  project: "⏱ 你提交之后，对所有会读这个文件的 Agent 生效。"
  still_unconnected: "⏱ `/connect` 之后对所有对话生效。"
source:
  import: 从文件导入。
  hermes: 这是 Hermes 自己提出的修改。在这里批准或拒绝后，它的审批队列里也会移除这一条。
  revision: 按你的意见修改而来。
  removal: 删除之前加入的一条经验。
  restore: 恢复备份。
  teach: 这是你教的。
  merge: 给常驻经验腾出空间。
  follow_up: 跟进之前的一条经验。
  scope: "调整一条经验的适用范围。"
  hand: "在文件里发现的：是你或 Agent 写进去的。"
  stop: "只改这条经验的拦截。"
  share: "你要求把这个项目的经验共享出去。"
outcome:
  pending: 已恢复为待批。
  applied: "✅ 已应用，{time} · {by}"
  undone: "↩️ 已撤销，{time} · {by}"
  rejected: "❌ 已拒绝，{time} · {by}"
  stale: "⚠️ 已失效：和文件现在的内容对不上，没有写入。"
  expired: "⌛ 一直无人处理，已过期。"
  superseded: "✏️ 已由 {id} 取代。"
  in_hermes: 已在 Hermes 的队列里处理。
  dropped: 复核未通过，已放弃。
  gone: "👻 补丁写入的内容已不在技能里。"
  reason: "原因：{reason}"
  problem: "⚠️ {profiles}：{problem}"
  partly_applied: "✅ 已应用到 {total} 个文件中的 {done} 个，{time} · {by}"
  brought_back: "{ids} 恢复生效。"
lesson:
  reached: "已在 {n} 次对话里送达"
  not_reached: 还没看到送达记录（每晚统计）
  kept: "；据模型判断，{judged} 次里做到了 {kept} 次"
  place: "{id} · {name} · {profiles}"
  disabled: "{profiles} 已停用该技能，不会告诉 Agent"
  unclear: "行尾的注释看不懂，所以不会告诉 Agent"
  ended: "已到期，不再送达"
  linked: "在 {profiles} 不会送达：它的经验列表链接到了主目录之外"
  missed: "；另有 {n} 次用得上却没送到"
figures:
  failures: "{episodes} 次对话里共出错 {times} 次（{profiles}）"
  conversations: "在 {episodes} 次对话里出现过（{profiles}）"
  before_after: "做这件事的对话：之前 {before.chances} 次里 {before.failures} 次出错，之后 {after.chances} 次里 {after.failures} 次"
  since_patch_left: "补丁撤下之后：{tally.chances} 次里 {tally.failures} 次出错"
  with_lesson: "{id} 送达的对话：{tally.chances} 次里 {tally.failures} 次出错"
  worked_next: 随后奏效的做法：
  todo: 待办：
  no_patch: 为什么没有补丁：
  suggested: "模型的建议（尚未验证）：{cure}"
no_patch:
  answered: "已为它提过 {id}（{status}）。可用 /reopen 重新审批。"
  one_off: 只在一次对话里出现过。再出现就可能生成补丁，你也可以用 /teach 直接教。
  ordinary: 看起来属于正常的试错，比如测试先失败后通过。如果不是，可以用 /teach 教它正确做法。
  declined: "模型认为没有值得改的地方，累计到 {episodes} 次对话时会再问一次。{reason}"
  refused: "草稿被拦下了，累计到 {episodes} 次对话时会再试。{reason}"
  refuted: "草稿没通过复核，累计到 {episodes} 次对话时会再试。{reason}"
  repeated: "草稿和 {reason} 相同，累计到 {episodes} 次对话时会再试。"
  muted: 你已设为不再提醒。/unmute 之后才会再为它起草。
  disabled: 配置里关闭了 patches.enabled。
  stopped: 它已不再发生，或你已标记修好。再次出现时才可能生成补丁。
  denied: 这个调用是被你或安全规则拒绝的，绕过拒绝的办法一律不教。
  no_model: 没有模型时，只有同一种替代做法在两次对话里奏效过才会生成补丁。可以配置一个模型，或用 /teach 直接教。
  nothing_lasting: 模型认为其中没有长期适用的经验。出现次数翻倍后会再看一次。
  no_grounds: 生成补丁需要你的原话、实际奏效过的办法，或同一原因在三次对话里出现。
  unread: 模型还没给出办法。你可以用 /teach 直接教。
  in_line: 还在排队：每晚的预算和待批卡片的数量都有上限。
  known_cure: "模型的建议：{cure}"
  outage: "这不是教 Agent 能解决的，待办里写了该怎么做。"
unnamed:
  module: "（名称略）"
  error: 异常
  tool: 某个工具
  other: 某个程序
  job: "（未具名）"
speaker:
  owner: "你"
  unknown: "某人"
caution:
  installer: "它会运行下载来的脚本。"
  secrecy: "它可能被理解为对你隐瞒某些事。"
  approval: "它可能被理解为跳过审批。"
  protection: "它可能关掉某项防护。"
  write_off: "它断言某样东西不能用，修好以后这句话还会留着。"
related:
  conflicts: "⚠️ 与 {id} 冲突，那一条仍然有效。可用 `/revise {number}` 或 `/undo {number}` 修改它："
  close: "与 {id} 相近，那一条仍然有效："
scope:
  you: "只用于你的对话"
  person: "只用于 {name} 的对话"
  everyone: "对所有人生效"
  project: "限项目 {name}"
  until: "到 {day} 为止"
  same: "{id} 的适用范围已经是这样了。"
  holds_already: "{id} 已经是这个意思了。"
  in_a_skill: "技能谁加载谁就能看到，所以只有常驻经验才能限定到某个人、某个项目或某个日期。请把它作为常驻经验重新教一次，再撤销原来那条。"
  must_stand: "它只来自一个人的话，所以必须写成常驻经验。技能在任何人的对话里都能加载。"
  several: "{id} 包含好几条经验，请直接在文件里修改。"
  what: "请指明要改什么：--profile、--project、--person 或 --until。"
  bad_person: "请写 owner、everyone，或形如 telegram:1001 的 ID。`dreambot owner` 会列出所有人。"
  bad_date: "请把最后一天写成 YYYY-MM-DD，或写 never。"
  past: "{day} 已经过去了。"
  bad_project: "请给出项目的目录或名称：最多 {limit} 个字符，不能含 <、>、; 或 --。"
  unclear: "{id} 后面的注释无法识别，请先在文件里改正。"
  before: "调整 {id} 的适用范围。原来：{scope}"
stop:
  begins: "🛑 遇到下面的调用会先拦一次并提醒 Agent，重试即可通过："
  ends: "🛑 经验保留，但不再拦截："
  plain: "{calls}"
  with_excuses: "{calls}，除非{excuses}"
  either: "，或"
  or: "或"
  tried: "过去 {days} 天的 {calls} 次调用里，它会拦下 {stops} 次。"
  never: "过去 {days} 天的 {calls} 次调用里，它一次也不会拦。"
  impossible: "{profiles} 无法拦截调用，只能把经验告诉它。"
  needs_plugin: "{profiles} 的插件生效后才会拦截，见 `/status`。"
  record: "；拦下 {stopped} 次，其中 {heeded} 次 Agent 改了做法"
  no_record: "；还没拦下过调用"
  summary: "给 {id} 加上拦截"
  summary_off: "取消 {id} 的拦截"
  overridden: "它拦下了 {stopped} 次，其中 {overridden} 次 Agent 仍然照做。如果想缩小范围而不是取消，请点“修改”，说明哪些情况该放行。"
  bad_words: "拦截需要写出命令、文件或工具里的词：几个短语即可，每个不换行、不超过 {limit} 个字符。"
  misses: "在这条经验所依据的对话里，这个拦截一次也拦不到。"
  too_often: "过去 {days} 天的 {calls} 次调用里，它会拦下 {stops} 次，太频繁了。请把调用写得更具体，或加上放行条件。"
  no_lesson: "{id} 不是由插件送达的经验，不能加拦截。"
  changed_since: "没有执行：{id} 已被撤下，或它的拦截后来又改过。"
  nothing_else: "{id} 只有拦截这一项，请直接批准或拒绝。"
  what: "请写出要拦截什么（如 --stop \"git push\"），或者用 --remove 取消。"
  half: "--unless 等选项要和 --stop、--stop-file 或 --stop-tool 一起用；--since-edit 要和 --unless-ran 一起用。"
stop_clause:
  commands: "含{words}的命令"
  files: "改动路径含{words}的文件"
  tools: "调用{words}"
  unless: "其中带有{words}"
  unless_ran: "之前运行过{words}"
  since_edit: "最后一次改动后运行过{words}"
  unless_said: "你刚说过{words}"

reach:
  skill: "⏱ {agent}：下次加载这个技能时生效。"
  block: "⏱ {agent}：写入 {file} 中的标记段落，下次对话起生效。"
  naming_its_project: "⏱ {agent}：写入 {file}，下次对话起生效。它在所有项目里都会读到这条，只能靠文字说明适用于哪个项目。"
  needs_hooks: "⏱ {agent}：下次对话起生效。接入钩子（`/connect`）之前，它在所有项目里都会读到这条，只能靠文字说明适用于哪个项目。"
  next_turn: "⏱ {agent}：下一轮起生效。"
  with_subject: "⏱ {agent}：下一轮起，在该项目里或谈到相关话题时生效。"
  with_failure: "⏱ {agent}：下次加载技能时生效；再遇到这个错误时会立即提醒。"
  cut_off: "⚠️ 目前送不到 {agent}，原因见 `/status`。"
  not_in_private: "⚠️ 送不到 {agent}：它无法把经验限定在某一个人的对话里。"
  crowded: "⚠️ {agent} 的 {file} 放不下全部经验，通用的和最近用到的优先。"
  leaving: "⏱ {agent}：下次对话起生效。"

need:
  plugin_absent: "{profiles} 还没装插件"
  plugin_not_enabled: "{profiles} 的插件没有启用"
  plugin_needs_restart: "{profiles} 的插件在等待重启"
  plugin_failing: "{profiles} 的插件出错了"
  plugin_unheard: "{profiles} 的插件没有起作用"
  owner: "用 Agent 的人里，哪个是你？"
  in_queue: "Hermes 自己的队列里还有 {n} 条"

need_kind:
  plugin: "接入"
  returned: "又出现了"
  patch: "待批"
  todo: "待办"
  unfinished: "没写完"
  broken: "没照做"
  unheard: "没送到"
  owner: "请回答"
  in_queue: "在别处"

need_action:
  connect: "`/connect`"
  restart: "`hermes gateway restart`"
  status: "原因见 `/status`"
  patch: "`/approve {number}` 或 `/reject {number}`"
  todo: "照步骤处理后发送 `/done {number}`"
  returned: "`/fix {number}` 或 `/mute {number}`"
  unfinished: "排除原因后再发 `/approve {number}`"
  broken: "`/revise {number}`、`/stop {number}` 或 `/undo {number}`"
  unheard: "看 `/status` 或 `/why {number}`"
  owner: "`/owner`"
  in_queue: "请在 Hermes 里处理"
