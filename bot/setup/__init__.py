"""Getting started: the guided set-up, the check-up and the systemd unit."""
