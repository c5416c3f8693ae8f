language:
  comma: "、"
  for_model: Simplified Chinese (简体中文), leaving code, tool names and error text as they are
settings:
  no_profile: "没有名为 {unknown} 的 Profile。正在读取的有：{known}。"
  url: "应是以 {schemes} 开头的地址"
  credential: 含有空格或密钥中不该有的字符，请重新复制
  not_yaml: "{path} 第 {line} 行不是有效的 YAML。请用空格缩进，键后面用英文冒号加空格；以符号开头的值，以及括号里的 ${{NAME}}，要加英文引号。"
  twice: "{key} 写了两次"
  unset: "配置里用到了 ${{{name}}}，但环境变量和配置旁的 .env 里都没有给 {name} 赋值。"
  at_line: "{path} 第 {line} 行：{problem}。"
  path_start: "应以 /、~/ 或 ${{NAME}} 开头，或是相对于配置文件的路径"
  path_characters: "含有本系统的路径里不能用的字符"
  timezone: "不是有效的时区，请写成 Asia/Shanghai 这样的形式"
  not_a_folder: "{key}：{path} 是文件，这里需要目录。"
  among_skills: "{key}：{path} 在技能目录 {root} 里，Agent 会把 dreambot 的文件当成技能。请换到技能目录之外。"
  model: "应写 none，或在它下面写 base_url、api_key 和 name"
  person: "要写成“平台:ID”，例如 telegram:1001，冒号后不加空格"
input:
  too_large: "{path} 超过了 {limit:,} 字节的上限。"
  unreadable: "无法读取 {path}：{cause}。"
  not_utf8: "{path} 不是 UTF-8 文本，请另存为 UTF-8。"
  too_deep: "{path} 嵌套层数太多。"
  not_patch_id: "请用编号指定补丁，如 41、#41 或 patch-041。"
  not_issue_id: "请用编号指定问题，如 7、#7 或 issue-007。"
invalid:
  value_error: "{error}"
  extra_forbidden: 没有这个配置项
  missing: 缺少此项
  model_type: 应是一组“键：值”
  string_type: 应是文本
  string_unicode: 不是有效的 Unicode 文本
  string_too_short: 不能为空
  int_parsing: 应是整数
  int_type: 应是整数
  bool_parsing: 应是 true 或 false
  dict_type: 应是一组“键：值”
  path_type: 应是路径
  literal_error: "只能是 {expected} 之一"
  greater_than: "应大于 {gt}"
  greater_than_equal: "不能小于 {ge}"
  less_than_equal: "不能大于 {le}"
  too_short: "不能为空"
scan:
  held_elsewhere: "{total} 个会话中有 {n} 个用的不是该 Profile 现在的模型服务，所以只计数、不交给模型。想让模型也读这些会话，请在 dreambot 的配置里设置 model。"
  broken: "Profile {profile} 的日志读不了：{cause}。"
store:
  newer: "{path} 由较新版本的 dreambot 写入（格式 {found}，当前版本只支持到 {known}）。请升级 dreambot；数据未作改动。"
  no_such: "没有 {id}。"
forget:
  no_session: "没有这个 ID 的对话。`dreambot why` 会在每条引文旁显示 ID。"
renaming:
  followed: "🏷️ Profile {old} 已改名为 {new}，它的统计、补丁和经验都已转到新名字下。"
  set_aside: "原先名为 {old} 的 Profile 已不存在，它的记录保留在 {new} 名下。"
  still_named: "配置里的 `summary_profiles` 仍写着 {old}，请改成 {new}。"
  summary_profiles: "`summary_profiles` 里写着 {unknown}，但没有这个 Profile。如果它改过名，请换成新名字。"

cues:
  undo: "忘掉|忘了|删掉|删除|去掉|撤销|撤回"
  mute: "别再提|不要再提|别提醒|忽略|不用管"
  done: "修好了|装好了|弄好了|解决了"
  fix: "修|解决|处理一下"
  teach: "以后|今后|总是|不要|别再|记得|记住"
  pause: "暂停|休假|别打扰"
  why: "为什么|怎么回事|怎么了|啥情况|什么情况|有用吗"
  pending: "待批|要我|等我|审批"
  report: "这周|本周|效果|报告|花了"
  lessons: "学到|学了|经验"
  status: "状态|在吗|正常|运行"
  issues: "问题|出错|毛病"
