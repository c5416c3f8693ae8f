plugin_state:
  absent: The plugin is not installed. `dreambot connect` installs it.
  not_enabled: The plugin is installed, but not enabled in Hermes. `dreambot connect` enables it.
  needs_restart: The plugin is installed, and starts to work when Hermes is restarted.
  live: The plugin is live.
  failing: "The plugin is failing: {error}. `dreambot connect` renews its files."
  unheard: "The plugin is installed, but its lessons do not reach the agent. {error}"
connect:
  unpublished: "The plugin of profile {profile} could not be given its lessons: {cause}."
