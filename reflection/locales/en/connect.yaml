plugin_state:
  absent: The plugin is not installed. `dreambot connect` installs it.
  not_enabled: The plugin is installed, but not enabled in Hermes. `dreambot connect` enables it.
  needs_restart: The plugin is installed, and starts to work when Hermes is restarted.
  live: The plugin is live.
  failing: "The plugin is failing: {error}. `dreambot connect` renews its files."
  unheard: "The plugin is installed, but its lessons do not reach the agent. {error}"
connect:
  unpublished: "Profile {profile} could not be given its lessons: {cause}."
  failed: "Cannot change {path}: {cause}"

block_state:
  absent: "Its lessons are not given to it. `dreambot connect` gives them back."
  live: "It reads its lessons from AGENTS.md. Its calls cannot be stopped."
  failing: "Its lessons cannot be written: {error}"

agent:
  no_home: "There is no {agent} home at {path}. Correct that in the settings, or take it out."
  bad_settings: "{path} is not valid, so its secrets are not known and it cannot be changed. Mend that file"
  same_name: "Two agents have a profile named {names}. Rename Hermes's, or leave it out in hermes.profiles."
  torn_block: "In {path}, a line that marks dreambot's part is missing or doubled. Delete that part by hand."

machine_todo:
  command_missing: "Install {name} for the user that runs {agent}, or put its folder on that user's PATH."
  module_missing: "Install the package that provides {name}, for the interpreter that {agent} runs."
  login_expired: "Log in to {name} again as the user that runs {agent}."
  disk_full: "Free some disk space where {agent} works; df -h shows which disk is full."
