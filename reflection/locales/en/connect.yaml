plugin_state:
  absent: The plugin is not installed. `dreambot connect` installs it.
  not_enabled: The plugin is installed, but not enabled in Hermes. `dreambot connect` enables it.
  needs_restart: The plugin is installed, and starts to work when Hermes is restarted.
  live: The plugin is live.
  failing: "The plugin is failing: {error}. `dreambot connect` renews its files."
  unheard: "The plugin is installed, but its lessons do not reach the agent. {error}"
  bare_messages: "In codex_app_server mode, Hermes sends the model nothing that a plugin adds. To leave that mode, take it out of the model section of config.yaml."
  other_gateway: "The gateway of profile {host} serves this profile, and loads only the plugins of {host}. Make sure that hermes.profiles includes {host}, run `dreambot connect`, and restart the gateway."
  damaged: "{name} is damaged"
connect:
  failed: "Cannot change {path}: {cause}"
  not_utf8: It is not UTF-8 text.
  raced: Something else changed it at the same moment. Try again.
  unpublished: "The plugin of profile {profile} could not be given its lessons: {cause}."
yaml:
  broken: It is not valid YAML.
  broken_at: "It is not valid YAML at line {line}."
  not_mapping: "`{key}` cannot be set, because what should hold it is not a section of keys."
  not_list: "`{key}` is not a list."
  not_scalar: "`{key}` holds a list or a section, not a single value."
  not_editable: "`{key}` is written in a way that cannot be edited safely, such as with an anchor or an alias. Edit it by hand."
effect:
  unheard: "⏱ Hermes does not pass on what the plugin says, so only if the agent chooses to load local-pitfalls. `/status` shows why."
