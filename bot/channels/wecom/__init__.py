"""WeCom: the smart robot, the self-built app and the group webhook."""
