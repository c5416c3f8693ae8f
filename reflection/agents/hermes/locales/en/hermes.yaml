plugin_state:
  bare_messages: "In codex_app_server mode, Hermes sends the model nothing that a plugin adds. To leave that mode, take it out of the model section of config.yaml."
  other_gateway: "The gateway of profile {host} serves this profile, and loads only the plugins of {host}. Make sure that hermes.profiles includes {host}, run `dreambot connect`, and restart the gateway."
  damaged: "{name} is damaged"
connect:
  not_utf8: It is not UTF-8 text.
  raced: Something else changed it at the same moment. Try again.
model:
  no_relay: "Hermes's Python could not call it ({cause}). Set model.base_url, model.api_key and model.name in dreambot's settings"
  unnamed: its config.yaml names no model
  no_python: "only Hermes knows how to call it, and Hermes's Python was not found. Name it in hermes.python"
  no_key: Hermes has no key or login for it
  no_client: Hermes offers no plain chat call to the host that saw the conversations
  hermes_slow: Hermes did not say in time which model it uses
  coding_plan: "its key belongs to a coding plan whose terms forbid unattended calls, and could be revoked. To use it even so, set hermes.borrow_coding_plan to true"
outage:
  job_fails: "Its last run ended with: {detail}\nMend that, then try it: hermes -p {profile} cron run {job}\nIf you no longer need it: hermes -p {profile} cron pause {job}"
  job_stalled: "It has not run when it should ({detail}). Jobs run only while the gateway does: hermes -p {profile} gateway status\nIf you no longer need it: hermes -p {profile} cron pause {job}"
  job_undelivered: "Its result was not delivered: {detail}\nCheck the chat that it delivers to, then try it: hermes -p {profile} cron run {job}"
  job_empty: "Its last runs gave nothing. See why: hermes -p {profile} cron run {job}\nIf silence is right for it, mute this."
  unanswered: "Check the balance and the key of the model's provider, and see hermes -p {profile} logs. If only one chat is stuck, send it /new. This closes once a message there is answered."
hermes:
  no_home: "There is no Hermes home at {path}. Set hermes.home, or HERMES_HOME."
  no_profile: "Hermes has no profile named {unknown}. It has: {known}. If it was renamed, put its new name in `hermes.profiles`."
scan:
  newer: "The log of profile {profile} has format {found}, and this dreambot knows up to {known}. It is still read, but something may be missed. Upgrade dreambot."
  jobs_unreadable: "The scheduled jobs of profile {profile} could not be checked, since {path} cannot be read."
guard:
  memory_full: "It would take {name} past Hermes's limit of {limit:,} characters."
todo:
  as_in: "{tool} is set up in {source}, but not in {profiles}. A profile inherits no settings. In each one's config.yaml, set {setting} to {backend}."
  copy: "Copy {variables} from the .env of {source} to the .env of each."
  variable: "{profile} uses {backend}, so add {variable} to its .env."
  web_search: |-
    {tool} has no backend in: {profiles}. Choose one, and set web.search_backend in each one's config.yaml:
    • searxng: free, and works in mainland China. Run a SearXNG, add json to search.formats in its settings.yml, and put SEARXNG_URL=its address in each .env. In mainland China, also enable its baidu and sogou engines.
    • ddgs: free, with no key. Run hermes tools post-setup ddgs. In mainland China it needs a proxy.
    • tavily, exa or brave-free: put TAVILY_API_KEY, EXA_API_KEY or BRAVE_SEARCH_API_KEY in each .env. In mainland China they may need a proxy.
  web_extract: |-
    {tool} has no backend that can read pages in: {profiles}. Choose one, and set web.extract_backend in each one's config.yaml:
    • firecrawl, run by yourself: put FIRECRAWL_API_URL=its address in each .env. It works in mainland China.
    • firecrawl, tavily or exa: put FIRECRAWL_API_KEY, TAVILY_API_KEY or EXA_API_KEY in each .env. In mainland China they may need a proxy.
  disabled: "{profile} has {toolset} under agent.disabled_toolsets in its config.yaml. If you did not mean that, take it out."
  switched_off: "The {toolset} toolset is off in {profiles}, on {platforms}. If you did not mean that: hermes -p {profile} tools enable {toolset} --platform {platform}"
  looks_ready: "{tool} looks set up now in: {profiles}. Restart with hermes -p {profile} gateway restart. If it still fails, check the {toolset} toolset in hermes -p {profile} tools, and in the cron job if one calls it."
  guessed: Hermes itself was not asked, so this goes by its settings.
  configure: "{tool} is not set up in: {profiles}. Run hermes -p {profile} tools, and choose its provider."
  mcp_tool: "No MCP server offers {tool} in: {profiles}. See which tools are on with hermes -p {profile} mcp list."
  mcp_absent: "{profiles} has no MCP server {name}. Add it under mcp_servers in that profile's config.yaml, then send Hermes /reload-mcp."
  mcp_disabled: "The MCP server {name} has enabled: false in the config.yaml of {profiles}. Set it to true, then send Hermes /reload-mcp."
  mcp_down: "See why the MCP server does not answer: hermes -p {profile} mcp test {name}. Once it does, send Hermes /reload-mcp."
  mcp_login: "Log in again with hermes -p {profile} mcp login {name}, or renew its token under mcp_servers (profiles: {profiles})."
  memory_full: "Take old entries out of memories/{name}, or raise memory.{limit} in config.yaml and restart Hermes (profiles: {profiles})."
  browser_down: "As the user that runs Hermes, run npx agent-browser install --with-deps. If browser.cdp_url or BROWSER_CDP_URL is set, start that browser instead (profiles: {profiles})."
  fake_ip: "A proxy answers DNS with fake addresses (198.18.x.x), which Hermes refuses as private. In Clash or Mihomo, set dns.enhanced-mode to redir-host, or add the sites to dns.fake-ip-filter. Leave Hermes's own check on (profiles: {profiles})."
  login_expired: "Log in to {name} again as the user that runs Hermes. If its token is in .env, renew it there and restart Hermes (profiles: {profiles})."
  credentials: "A service refuses the agent's credentials. Renew the key in the .env of {profiles}, and restart Hermes."
  cron_skill_missing: "Put the skill {name} back in skills/ (look in skills/.archive/), or take it out of the cron job (profiles: {profiles})."
  empty_search: "{name} finds nothing, so its backend may not reach its search engines. Give Hermes a proxy, or choose another backend with hermes -p {profile} tools (profiles: {profiles})."
  command_missing: "Install {name} for the user that runs Hermes. If your own shell finds it, the gateway's PATH lacks its folder: link it into /usr/local/bin (profiles: {profiles})."
  module_missing: "Install the package that provides {name}, for the interpreter that the agent runs. To learn which that is, ask the agent to print its path (profiles: {profiles})."
  elsewhere: "{profile} runs its commands through {backend}, so install it there and not on this machine."
  disk_full: "Free some disk space where Hermes works; df -h shows which disk is full (profiles: {profiles})."
searxng:
  works: "The SearXNG of {profiles} finds results."
  refuses_json: "The SearXNG of {profiles} answers 403, as it does while JSON is off. In its settings.yml, add json to search.formats, and restart it."
  empty: "The SearXNG of {profiles} finds nothing, so its engines are probably out of reach. In mainland China, set disabled: false for the baidu and sogou engines in its settings.yml, raise outgoing.request_timeout to 10, and restart it."
  not_searxng: "SEARXNG_URL in {profiles} gives an error or a page, and no search results. Give the address without /search, and set server.limiter to false in its settings.yml."
  unreachable: "The SearXNG of {profiles} cannot be reached. Start it, or correct SEARXNG_URL."
  container: If Hermes runs in a container, the address may work only there.
tools:
  unasked: "Hermes could not be asked which tools it offers in: {profiles}. Their settings are read instead. Unless it runs in Docker, set hermes.python."
  uneven: "{tool} is there in {having}, but not in {lacking}."
  dream_job: "A dream-mode cron job still runs in {profile}, and repeats dreambot's work. To stop it: hermes -p {profile} cron pause {id}"
settings_patch:
  change: "Set {tool} up as it is in {source}, with {backend}. No key is copied, and no toolset is switched on."
  reason: "{tool} failed {n:time|times} in {profiles}. A profile inherits no settings, so idle ones can lack it too."
  set_since: "{key} has been set since."
  not_allowed: A settings patch can only choose a web backend and give its address.
  confirmed: "✓ {profile}: Hermes now offers {tool}. Restart it if it is running: hermes -p {profile} gateway restart"
  unconfirmed: "✗ {profile}: Hermes still does not offer {tool}."
  unknown: "? {profile}: Hermes could not be asked. Restart it (hermes -p {profile} gateway restart), and try {tool}."
memory:
  locked: "Another program holds {path}, so nothing was changed. Try again; if it stays locked, restart Hermes."
  blocked: "Hermes would hide this memory entry from the agent, because its wording matches a threat pattern ({patterns}). Say it in other words."
