wecom:
  error: "WeCom error {code}: {advice}"
  other: "{detail}"
  40001: the secret is wrong. Check wecom.app.secret.
  40013: the corp id is wrong. Check wecom.app.corp_id.
  40056: the agent id is wrong. Check wecom.app.agent_id.
  40058: the message was too large or malformed.
  43012: buttons need a callback URL; set one in the app's settings.
  45009: too many calls. Posts will wait.
  45033: too many calls at once. Posts will wait.
  60020: "this server's IP is not trusted. Add it to the app's trusted IPs ({detail})."
  81013: the recipient is unknown, or outside the app's visible range.
  93000: the webhook's key is wrong, or it was removed from the group.
  93006: the chat id is wrong. Pair that chat with `dreambot pair`.
  600039: this chat takes no pushed messages.
  846607: nobody has spoken to the robot in this chat yet. Send it any message, and the waiting posts will follow.
  846609: the subscription was lost. Reconnecting.
  853000: the robot's id or secret is wrong. Check wecom.robot.
  see_above: The details are in the message above.
  type_instead: "This chat shows no buttons. Send one of these instead (in a group, after @ and my name):"
  not_connected: The robot is not connected.
  no_answer: WeCom stopped answering. Reconnecting.
  closed: WeCom closed the connection. Reconnecting.
  unreachable: "WeCom cannot be reached ({cause})."
  evicted: "⚠️ Another program connected as the WeCom robot, so dreambot has let go of it. Give dreambot a robot of its own, then restart dreambot."
  cannot_listen: "Cannot listen on port {port}: {cause}. Change wecom.app.listen."
