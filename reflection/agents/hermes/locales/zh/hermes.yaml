plugin_state:
  bare_messages: "在 codex_app_server 模式下，Hermes 不会把插件添加的内容发给模型。要退出这个模式，请在 config.yaml 的 model 一节里删掉它。"
  other_gateway: "这个 Profile 由 {host} 的网关代管，而网关只加载 {host} 自己的插件。请确认 hermes.profiles 包含 {host}，运行 `dreambot connect`，再重启网关。"
  damaged: "{name} 已损坏"
connect:
  not_utf8: 文件不是 UTF-8 文本。
  raced: 刚好有别的程序同时在改这个文件，请再试一次。
model:
  no_relay: "无法通过 Hermes 的 Python 调用（{cause}）。请在 dreambot 的配置里设置 model.base_url、model.api_key 和 model.name"
  unnamed: 它的 config.yaml 没有指定模型
  no_python: "只有 Hermes 知道如何调用它，但没找到 Hermes 的 Python，请在 hermes.python 里指明"
  no_key: Hermes 没有它的密钥或登录信息
  no_client: Hermes 无法向原先处理这些对话的主机发起普通的对话请求
  hermes_slow: Hermes 迟迟没有答复它用的是哪个模型
  coding_plan: "它的密钥属于 Coding Plan，条款禁止无人值守的调用，违者可能被停用。如仍要使用，请把 hermes.borrow_coding_plan 设为 true"
outage:
  job_fails: "上一次运行的报错：{detail}\n修好后试跑一次：hermes -p {profile} cron run {job}\n如果不再需要它：hermes -p {profile} cron pause {job}"
  job_stalled: "它没有按时运行（{detail}）。定时任务只在网关运行时才会执行：hermes -p {profile} gateway status\n如果不再需要它：hermes -p {profile} cron pause {job}"
  job_undelivered: "结果没有送达：{detail}\n检查它要发往的聊天，然后试跑一次：hermes -p {profile} cron run {job}"
  job_empty: "它最近几次运行都没有产出。看看原因：hermes -p {profile} cron run {job}\n如果它本来就该保持安静，请选“不再提醒”。"
  unanswered: "检查模型服务商的余额和密钥，并查看 hermes -p {profile} logs。如果只有一个聊天卡住，在那里发送 /new。那里有消息得到回复后，这一项会自动关闭。"
hermes:
  no_home: "{path} 下没有 Hermes。请设置 hermes.home 或 HERMES_HOME。"
  no_profile: "Hermes 没有名为 {unknown} 的 Profile，现有：{known}。如果它改过名，请在 `hermes.profiles` 里换成新名字。"
scan:
  newer: "Profile {profile} 的日志是第 {found} 版格式，当前 dreambot 只认识到第 {known} 版。仍会读取，但可能有遗漏，请升级 dreambot。"
  jobs_unreadable: "无法读取 {path}，所以没能检查 Profile {profile} 的定时任务。"
guard:
  memory_full: "改完后 {name} 会超过 Hermes 的 {limit:,} 字符上限。"
todo:
  as_in: "{tool} 在 {source} 里已配好，但 {profiles} 还没有。Profile 之间不会继承配置，请在它们各自的 config.yaml 里把 {setting} 设为 {backend}。"
  copy: "再把 {source} 的 .env 里的 {variables} 复制到它们各自的 .env。"
  variable: "{profile} 用的是 {backend}，请在它的 .env 里加上 {variable}。"
  web_search: |-
    这些 Profile 的 {tool} 没有后端：{profiles}。请任选一种，并在各自的 config.yaml 里设置 web.search_backend：
    • searxng：免费，中国大陆可用。自建一个 SearXNG，在它的 settings.yml 的 search.formats 里加上 json，再在各 .env 里写 SEARXNG_URL=它的地址。在大陆还要启用 baidu 和 sogou 引擎。
    • ddgs：免费，无需密钥。运行 hermes tools post-setup ddgs。在大陆需要代理。
    • tavily、exa 或 brave-free：在各 .env 里写上 TAVILY_API_KEY、EXA_API_KEY 或 BRAVE_SEARCH_API_KEY。在大陆可能需要代理。
  web_extract: |-
    这些 Profile 的 {tool} 没有能读取网页的后端：{profiles}。请任选一种，并在各自的 config.yaml 里设置 web.extract_backend：
    • 自建 firecrawl：在各 .env 里写 FIRECRAWL_API_URL=它的地址。中国大陆可用。
    • firecrawl、tavily 或 exa：在各 .env 里写上 FIRECRAWL_API_KEY、TAVILY_API_KEY 或 EXA_API_KEY。在大陆可能需要代理。
  disabled: "{profile} 的 config.yaml 把 {toolset} 列在了 agent.disabled_toolsets 里。若非有意，请把它删掉。"
  switched_off: "{profiles} 在 {platforms} 上关闭了 {toolset} 工具集。若非有意，请运行：hermes -p {profile} tools enable {toolset} --platform {platform}"
  looks_ready: "这些 Profile 的 {tool} 现在看来已配好：{profiles}。请用 hermes -p {profile} gateway restart 重启。若仍失败，请在 hermes -p {profile} tools 里检查 {toolset} 工具集；若是定时任务调用的，也检查该任务的工具集。"
  guessed: 以上根据配置文件判断，未经 Hermes 确认。
  configure: "这些 Profile 还没配好 {tool}：{profiles}。请运行 hermes -p {profile} tools，为它选择服务商。"
  mcp_tool: "这些 Profile 里没有 MCP 服务提供 {tool}：{profiles}。可用 hermes -p {profile} mcp list 查看已启用的工具。"
  mcp_absent: "{profiles} 没有名为 {name} 的 MCP 服务。请把它加到该 Profile 的 config.yaml 的 mcp_servers 下，再给 Hermes 发 /reload-mcp。"
  mcp_disabled: "{profiles} 的 config.yaml 里，MCP 服务 {name} 设了 enabled: false。请改为 true，再给 Hermes 发 /reload-mcp。"
  mcp_down: "请运行 hermes -p {profile} mcp test {name}，查看这个 MCP 服务为何没有响应。修好后给 Hermes 发 /reload-mcp。"
  mcp_login: "请用 hermes -p {profile} mcp login {name} 重新登录，或更新 mcp_servers 下它的令牌（Profile：{profiles}）。"
  memory_full: "请删掉 memories/{name} 里过时的条目，或在 config.yaml 里调高 memory.{limit} 并重启 Hermes（Profile：{profiles}）。"
  browser_down: "请以运行 Hermes 的用户执行 npx agent-browser install --with-deps。若设置了 browser.cdp_url 或 BROWSER_CDP_URL，则应启动它指向的浏览器（Profile：{profiles}）。"
  fake_ip: "代理给 DNS 返回了假地址（198.18.x.x），Hermes 把它当作内网地址拒绝了。请在 Clash 或 Mihomo 里把 dns.enhanced-mode 改为 redir-host，或把这些网站加进 dns.fake-ip-filter。不要关闭 Hermes 自己的检查（Profile：{profiles}）。"
  login_expired: "请以运行 Hermes 的用户重新登录 {name}。若令牌写在 .env 里，请在那里更新并重启 Hermes（Profile：{profiles}）。"
  credentials: "有服务拒绝了 Agent 的凭据。请更新 {profiles} 的 .env 里的密钥，并重启 Hermes。"
  cron_skill_missing: "请把技能 {name} 放回 skills/（可到 skills/.archive/ 里找），或把它从定时任务里去掉（Profile：{profiles}）。"
  empty_search: "{name} 搜不到结果，它的后端可能连不上搜索引擎。请给 Hermes 配置代理，或用 hermes -p {profile} tools 换一个后端（Profile：{profiles}）。"
  command_missing: "请为运行 Hermes 的用户安装 {name}。若你自己的终端里能找到它，说明网关的 PATH 缺少它所在的目录，把它链接到 /usr/local/bin 即可（Profile：{profiles}）。"
  module_missing: "请为 Agent 所用的解释器安装提供 {name} 的软件包。不确定是哪个解释器时，可让 Agent 打印它的路径（Profile：{profiles}）。"
  elsewhere: "{profile} 通过 {backend} 执行命令，所以要装在那里，而不是本机。"
  disk_full: "请清理 Hermes 所在的磁盘，df -h 可查看是哪块盘满了（Profile：{profiles}）。"
searxng:
  works: "{profiles} 的 SearXNG 能搜到结果。"
  refuses_json: "{profiles} 的 SearXNG 返回 403，通常是没开启 JSON。请在它的 settings.yml 的 search.formats 里加上 json，然后重启它。"
  empty: "{profiles} 的 SearXNG 搜不到结果，多半是连不上搜索引擎。在中国大陆，请在它的 settings.yml 里给 baidu 和 sogou 引擎设置 disabled: false，把 outgoing.request_timeout 调到 10，然后重启它。"
  not_searxng: "{profiles} 的 SEARXNG_URL 返回的是错误或网页，而不是搜索结果。地址末尾不要带 /search，并在它的 settings.yml 里把 server.limiter 设为 false。"
  unreachable: "连不上 {profiles} 的 SearXNG。请启动它，或改正 SEARXNG_URL。"
  container: 若 Hermes 运行在容器里，这个地址可能只在容器内有效。
tools:
  unasked: "无法向 Hermes 询问这些 Profile 有哪些工具：{profiles}，只能根据配置文件判断。若它不在 Docker 里运行，请设置 hermes.python。"
  uneven: "{having} 有 {tool}，但 {lacking} 没有。"
  dream_job: "{profile} 里还有一个 dream-mode 定时任务在运行，与 dreambot 的工作重复。停用它：hermes -p {profile} cron pause {id}"
settings_patch:
  change: "参照 {source}，用 {backend} 配好 {tool}。不会复制密钥，也不会开启任何工具集。"
  reason: "{tool} 在 {profiles} 里失败了 {n} 次。Profile 之间不会继承配置，所以闲置的 Profile 也可能缺少它。"
  set_since: "{key} 后来已被设置。"
  not_allowed: 配置补丁只能选择网页后端并填写它的地址。
  confirmed: "✓ {profile}：Hermes 已提供 {tool}。若它正在运行，请重启：hermes -p {profile} gateway restart"
  unconfirmed: "✗ {profile}：Hermes 仍未提供 {tool}。"
  unknown: "? {profile}：无法询问 Hermes。请重启它（hermes -p {profile} gateway restart），再试一下 {tool}。"
memory:
  locked: "{path} 正被别的程序占用，所以没有做任何改动。请再试一次；如果一直被占用，请重启 Hermes。"
  blocked: "这条记忆的措辞命中了 Hermes 的威胁规则（{patterns}），Hermes 会屏蔽它，Agent 看不到。请换一种说法。"
