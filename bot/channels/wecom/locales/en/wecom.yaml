channel:
  wecom_robot: WeCom robot
  wecom_app: WeCom app
  wecom_webhook: WeCom group webhook
settings:
  wecom_user: must be the id of one person or one chat
  aes_key: must be the EncodingAESKey of 43 characters
init:
  wecom_bot_id: "Bot ID of a new robot (API mode, long connection)"
  wecom_secret: "Its secret (not shown as you type)"
  wecom_webhook: "The webhook's URL (not shown as you type)"
  wecom_corp_id: "The company's id"
  wecom_agent_id: "The app's AgentId"
  wecom_app_secret: "Its secret (not shown as you type)"
  wecom_app_token: "The token of its callback"
  wecom_aes_key: "The EncodingAESKey of its callback"
option:
  wecom_bot_id: A WeCom smart robot of dreambot's own.
  wecom_secret: That robot's secret.
  wecom_webhook: A WeCom group's webhook URL.
  wecom_corp_id: "For a WeCom self-built app: the company's id."
  wecom_agent_id: "That app's AgentId."
  wecom_app_secret: "That app's secret."
  wecom_app_token: "The token of its callback."
  wecom_aes_key: "The EncodingAESKey of its callback."
init_menu:
  wecom_robot: WeCom smart robot (needs no public address)
  wecom_webhook: WeCom group webhook (summary only)
  wecom_app: WeCom self-built app (needs a public address)
shared_bot:
  wecom_robot: "The profile {profile} uses this WeCom robot, and sharing it would knock its agent offline. Create another robot for dreambot."
wecom:
  error: "WeCom error {code}: {advice}"
  -1: WeCom is busy. Posts will wait.
  40001: the secret is wrong. Check wecom.app.secret.
  40013: the corp id is wrong. Check wecom.app.corp_id.
  40014: even a new access token was refused. Check that the app is switched on, and wecom.app.secret.
  40056: the agent id is wrong. Check wecom.app.agent_id.
  40058: the message was too large or malformed.
  42001: even a new access token counts as expired. Check wecom.app.api_url.
  43012: buttons need a callback URL. Set one under the app's "Receive messages".
  45009: too many calls. Posts will wait.
  45033: too many calls at once. Posts will wait.
  60020: "this server's IP is not trusted. Add it to the app's trusted IPs ({detail})."
  60140: the card was already changed once, or is more than 72 hours old.
  81013: "{chat} is unknown, or outside the app's visible range. Check that range and wecom.app.approvers."
  93000: the webhook's key is wrong, or it was removed from the group. Check wecom.webhook.url.
  93006: "{chat} is not a chat that the robot is in. Take it out, and add the chat with `dreambot pair`."
  600039: "{chat} takes only replies. Mention the robot there, and the waiting posts will follow."
  846604: the time for answering has run out. Send the robot any message.
  846605: that message can no longer be answered. Send the robot any message.
  846607: "nobody has spoken to the robot in the chat {chat} yet. Send it any message there, and the waiting posts will follow."
  846609: the subscription was lost. Reconnecting.
  853000: the robot's id or secret is wrong. Check wecom.robot.bot_id and wecom.robot.secret.
  see_above: The details are in the message above.
  type_instead: "This chat shows no buttons. Send one of these instead (in a group, mention me first):"
  typed_command: "{label}: {command}"
  left_out: "⚠️ A message for this chat could not be sent:"
  file_size: "{name} has {size:,} bytes, and WeCom takes only files from 6 bytes to 20 MB."
  not_connected: The robot is not connected.
  no_answer: WeCom stopped answering. Reconnecting.
  closed: WeCom closed the connection. Reconnecting.
  unreachable: "WeCom cannot be reached ({cause})."
  evicted: "⚠️ Another program connected as the WeCom robot, so dreambot has let go of it. Give dreambot a robot of its own, then restart dreambot."
  no_token: The reply held no access token. Check wecom.app.api_url.
  cannot_listen: "Cannot listen on port {port}: {cause}. Change wecom.app.listen."
  stale: Refused a callback that is more than five minutes off this server's time. If it was no replay, set the clock.
  undecryptable: Refused a callback that could not be decrypted. Check wecom.app.aes_key and wecom.app.corp_id.
  other_agent: Refused a callback meant for another app. Check wecom.app.agent_id.
