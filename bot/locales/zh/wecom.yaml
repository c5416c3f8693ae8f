wecom:
  error: "企业微信错误 {code}：{advice}"
  other: "{detail}"
  40001: Secret 不对，请检查 wecom.app.secret。
  40013: 企业 ID 不对，请检查 wecom.app.corp_id。
  40056: AgentId 不对，请检查 wecom.app.agent_id。
  40058: 消息过大或格式不对。
  43012: 按钮需要回调地址，请在应用的“接收消息”里设置。
  45009: 调用太频繁，消息会稍后补发。
  45033: 并发调用太多，消息会稍后补发。
  60020: "本机 IP 不在白名单里，请加到应用的“企业可信 IP”中（{detail}）。"
  81013: 接收人不存在，或不在应用的可见范围内。
  93000: Webhook 的 key 不对，或已从群里移除。
  93006: 群 ID 不对，请用 `dreambot pair` 配对该群。
  600039: 这个聊天不接受主动推送。
  846607: 这个聊天里还没人跟机器人说过话。随便发一句，积压的消息就会送达。
  846609: 订阅已失效，正在重连。
  853000: 机器人的 BotID 或 Secret 不对，请检查 wecom.robot。
  see_above: 详情见上一条消息。
  type_instead: "这个聊天显示不了按钮，请改发下面的命令（在群里要先 @ 我）："
  not_connected: 机器人尚未连接。
  no_answer: 企业微信没有响应，正在重连。
  closed: 企业微信断开了连接，正在重连。
  unreachable: "连不上企业微信（{cause}）。"
  evicted: "⚠️ 有别的程序连上了同一个企业微信机器人，dreambot 已让出连接。请给 dreambot 单独建一个机器人，然后重启 dreambot。"
  cannot_listen: "无法监听 {port} 端口：{cause}。请修改 wecom.app.listen。"
