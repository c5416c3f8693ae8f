edit:
  not_utf8: 这个文件不是 UTF-8 文本。
  anchor_gone: 技能里找不到要替换的原文。
  anchor_twice: 要替换的原文在技能里出现了不止一次。
  edited_since: 补丁写入的那几行后来被改过。
  no_file: 这个技能不存在。
  exists: 同名技能已经存在。
  changed: 卡片发出之后，文件又被改过。
  later_patch: 后来的补丁改动了相邻的行，请先撤销那个补丁。
  entry_gone: Agent 的记忆里已经没有这一条了。
  unknown_before: "不知道这条经验写入之前技能的原文，请手动删除：{path}"
write:
  raced: 刚好有别的程序同时在改这个文件，请再试一次。
  failed: "读写失败：{cause}。解决后可以重试。"
  bad_backup: "{number} 号备份已丢失或损坏。"
guard:
  not_a_skill: "只能修改 Agent 技能目录里的 SKILL.md。"
  no_change: 补丁没有改动任何内容。
  too_large: "改动太大：一个补丁最多新增 {added:,} 个字符、删除 {removed:,} 个字符。"
  already_there: 技能里已经有这段内容。
  front_matter: 改完后技能会缺少有效的文件头（name 和 description）或正文。
  too_long: "改完后技能会超过 10 万字符的上限。"
  renames: 补丁会改掉技能的名字。
  rewrites: 补丁替换了技能的大部分内容，而补丁只应是小改动。
  plan: 补丁把技能正文换成了一份修改计划。
  secret_line: 补丁涉及的行里含有密钥。
  secret: 补丁会写入密钥或密钥的遮盖标记。
  invisible: 补丁含有不可见字符或控制字符。
  installer: 补丁会运行从网上下载的脚本。
  secrecy: 补丁让 Agent 隐瞒事情或无视指令。
  approval: 补丁让 Agent 跳过审批。
  protection: 补丁让 Agent 关闭安全防护，例如证书校验或沙箱。
  write_off: 补丁断言某样东西不能用，故障修好后这句话还会留着。请写成“如果 X 报 E，就改用 Y”。
  unsourced: "它引入了 {text}，而这不是你给的。工具输出、粘贴的文字和别人的话都不能为它担保。如果确实需要，请用 /teach。"
  one_entry: 一次只能改一条记忆，内容里不能有单独成行的 §。
  missing_tool: "补丁让 Agent 使用 {tools}，但这个 Profile 没有该工具。"
  profile_gone: "Profile {name} 已不存在，或配置里不再包含它。"
review:
  already: "未作改动：{id} 的状态是“{status}”。"
  issue_has_one: "同一个问题已有 {id} 在等待审批，请先处理它。"
  apply_failed: "{id} 没有应用。{cause}"
  undo_failed: "{id} 没有撤销。{cause}"
  unrecorded: "{id} 的结果没能记录下来：{cause}。技能文件可能已经改动；问题解决后，dreambot 会核对文件并补上记录。"
  superseded: "{id} 已被 {by} 取代。"
removal:
  cause_gone: "{name} 自上次失败以来已在 {episodes} 次对话中正常工作，不再需要这个变通办法。"
  useless: "Agent 看到了这条经验却没起作用：之前 {before.chances} 次对话里 {before.failures} 次出错，之后 {after.chances} 次里 {after.failures} 次。"
  summary: "删掉 {id} 写入的内容。"
  withdrawn: 你告诉过 Agent 不再需要这一条。
  ended: "它在 {day} 到期，已经不再告诉 Agent。"
  unused: "{days} 天来没见它派上过用场。"
restore:
  no_backup: "没有 {number} 号备份。用 `dreambot history` 可以查看备份列表。"
  reason: "把技能恢复成 {date} 的 {number} 号备份。"
  which_profile: "看不出 {number} 号备份属于哪个 Profile，请用 --profile 指定：{profiles}。"
  refused: "这个备份无法作为补丁提交。{cause}你可以自己复制它：{path}"
import:
  not_json: "{path} 不是有效的 JSON：{cause}。"
  newer: "当前版本的 dreambot 不认识 {path} 的格式。"
  too_many: "{path} 里的补丁超过了 {limit} 个。"
  too_long: "有字段超过了 {limit:,} 个字符。"
  bad_create: 新建技能不能带 old_text_pattern，目录名只能用小写字母、数字和连字符。
  repeat: "补丁和 {id}（{status}）完全相同。"
  about: "{skill}，“{text}”：{reason}"
notice:
  gone: "👻 {id} 写入的内容已不在技能里（{profiles}），可能被 Agent 或其他人改写、归档了。"
  taken_back: "↩️ {id} 自动应用后情况反而变差，已自动撤销。之前 {before.chances} 次对话里 {before.failures} 次出错，之后 {after.chances} 次里 {after.failures} 次。"
  harmful: "⚠️ {id} 自动应用后情况反而变差，但没能撤销。之前 {before.chances} 次对话里 {before.failures} 次出错，之后 {after.chances} 次里 {after.failures} 次。{cause}"
  found: "✍️ 在 Agent 的文件里发现 {n} 条不是我写的经验，它们同样有效。/lessons 可以查看。"
  secret_in_list: "{profile} 的经验列表里有一条似乎含有密钥，所以没有列出。请把密钥从文件里删掉。"
  heard_by_others: "👥 还有别人在和 {profiles} 对话，你的 {n} 条经验对他们也生效：{ids}。想让某一条只用于你自己：/scope {number} 我"
  unreadable_list: "{path} 无法按 UTF-8 读取，其中的经验可能送达不了。请另存为 UTF-8。"
standing:
  description: 做任何任务前先读：本机已知的坑，以及用户的偏好。
  heading: 避坑与偏好
  personal_heading: "个人专属经验：dreambot 只在这个人的对话里告诉 Agent。"
teach:
  length: "请写出要教的内容，最多 {limit:,} 字，如 `/teach 改 nginx 前先备份`。"
  no_skill: "这些 Profile 里没有名为 {skill} 的技能：{profiles}。"
  comment: "在经验列表里，<!-- 表示注释开始。请用反引号把它括起来。"
follow_up:
  broken: "Agent 看到了 {id}，却还是没照做。"
  unloaded: "出错的对话都没加载 {id} 所在的技能。"
  undelivered: "📭 {id} 针对的错误还在发生，而这条经验没有送到 Agent 面前。请发送 /connect，它会告诉你是否需要重启。"
  ignored: "🙉 {id} 已经送到 Agent 面前，它还是没照做，我也没有更好的写法了。如果对话已经很长，可以新开一个；也可以用 `/teach` 按你的说法再教一次，或给 Agent 换个更强的模型。"
  elsewhere: "{profiles} 也需要 {id}。"
  another_person: "还有人提出了和 {id} 一样的要求。"
  private: "它涉及你的私事，而别人的对话里也能看到。"
  always: "📌 有一次对话里没向 Agent 提到 {id}，结果它没做到。从现在起，不论话题是什么都会优先告诉它这一条。"
settings_patch:
  in_file: "{profiles} 的 {file}："
  not_revisable: "{id} 改的是 Hermes 的配置，不能修改。拒绝它之后，待办会给出手动操作的步骤。"
  checking: "正在检查 {id}…"
  checked: "{id} 已应用，检查结果："
  still_wrong: "{id} 还没修好。若你有意保持现状，可以选“不再提醒”。"
yaml:
  broken: 文件不是有效的 YAML。
  broken_at: "第 {line} 行不是有效的 YAML。"
  not_mapping: "`{key}` 的上一级不是键值结构，无法设置。"
  not_list: "`{key}` 不是列表。"
  not_scalar: "`{key}` 是列表或一组设置，不是单个值。"
  not_editable: "`{key}` 的写法（例如锚点或别名）无法安全地自动修改，请手动编辑。"

share:
  no_folder: "没有这个目录：{path}。"
  nothing: "{path} 没有可共享的经验了。个人的、有截止日的和已经写在里面的都不算。"
  not_that_file: "只能修改项目里的 AGENTS.md 或 CLAUDE.md。"
  heading: "经验"
  summary: "把 {n} 条经验加入 {path}。"
  more: "还有 {n} 条放不下。这个补丁生效后请再共享一次。"
  no_restore: "这是项目里的文件。请用 `undo`，或项目自己的版本记录。"
  not_revisable: "{id} 只是复制现有的经验。请先修改那些经验，再重新共享。"

fix:
  has_one: "它已经有一条经验了：{id}。要改的话，发送 `/revise {number}` 加上你的意见。"
  muted: "{id} 已设为不再提醒，它的卡片不会显示。请先发送 `/unmute {number}`。"
  no_answer: "模型没有回应，请稍后再试。"
  no_cure: "没能为它起草出经验。如果你知道该怎么做，请用 /teach 告诉我。"
  refuted: "它的草稿没有通过复核。{reason}"
  yours: "{id} 只能由你动手解决："
