channel:
  wecom_robot: 企业微信智能机器人
  wecom_app: 企业微信自建应用
  wecom_webhook: 企业微信群消息推送
settings:
  wecom_user: 应是某一个人或某一个群的 ID
  aes_key: 应是 43 位的 EncodingAESKey
init:
  wecom_bot_id: "新建机器人的 Bot ID（API 模式，长连接）"
  wecom_secret: "它的 Secret（输入时不显示）"
  wecom_webhook: "Webhook 地址（输入时不显示）"
  wecom_corp_id: "企业 ID"
  wecom_agent_id: "应用的 AgentId"
  wecom_app_secret: "应用的 Secret（输入时不显示）"
  wecom_app_token: "接收消息的 Token"
  wecom_aes_key: "接收消息的 EncodingAESKey"
option:
  wecom_bot_id: dreambot 专用的企业微信智能机器人 Bot ID。
  wecom_secret: 该机器人的 Secret。
  wecom_webhook: 企业微信群的 Webhook 地址。
  wecom_corp_id: "企业微信自建应用：企业 ID。"
  wecom_agent_id: "该应用的 AgentId。"
  wecom_app_secret: "该应用的 Secret。"
  wecom_app_token: "该应用接收消息的 Token。"
  wecom_aes_key: "该应用接收消息的 EncodingAESKey。"
init_menu:
  wecom_robot: 企业微信智能机器人（不需要公网地址）
  wecom_webhook: 企业微信群消息推送（只有摘要）
  wecom_app: 企业微信自建应用（需要公网地址）
shared_bot:
  wecom_robot: "Profile {profile} 正在使用这个企业微信机器人，共用会把它的 Agent 挤下线。请为 dreambot 另建一个。"
wecom:
  error: "企业微信错误 {code}：{advice}"
  -1: 企业微信系统繁忙，消息稍后补发。
  40001: Secret 不对，请检查 wecom.app.secret。
  40013: 企业 ID 不对，请检查 wecom.app.corp_id。
  40014: 新获取的 access_token 仍被拒绝，请确认应用已启用，并检查 wecom.app.secret。
  40056: AgentId 不对，请检查 wecom.app.agent_id。
  40058: 消息过大或格式不对。
  42001: 新获取的 access_token 仍提示过期，请检查 wecom.app.api_url。
  43012: 使用按钮需要回调地址，请在应用的“接收消息”里设置。
  45009: 调用太频繁，消息稍后补发。
  45033: 并发调用太多，消息稍后补发。
  60020: "本机的出口 IP 不在白名单里，请把它加到应用的“企业可信 IP”中（{detail}）。"
  60140: 这张卡片已经更新过一次，或发出已超过 72 小时。
  81013: "成员 {chat} 不存在，或不在应用的可见范围内。请检查可见范围和 wecom.app.approvers。"
  93000: Webhook 的 key 不对，或已被移出群聊。请检查 wecom.webhook.url。
  93006: "群 ID {chat} 不对，或机器人不在该群。请删掉这个 ID，再用 `dreambot pair` 配对。"
  600039: "群 {chat} 不接受主动推送。在群里 @ 一下机器人，积压的消息就会送达。"
  846604: 已超过回复时限，请给机器人随便发一条消息。
  846605: 那条消息已无法回复，请给机器人随便发一条消息。
  846607: "{chat} 还没给机器人发过消息。在该聊天里随便发一句，积压的消息就会送达。"
  846609: 订阅已失效，正在重连。
  853000: 机器人的 Bot ID 或 Secret 不对，请检查 wecom.robot.bot_id 和 wecom.robot.secret。
  see_above: 详情见上一条消息。
  type_instead: "这里显示不了按钮，请直接发送下面的命令（群里要先 @ 我）："
  typed_command: "{label}：{command}"
  left_out: "⚠️ 有一条消息没能发出："
  file_size: "{name} 有 {size:,} 字节，而企业微信只接受 6 字节到 20 MB 的文件。"
  not_connected: 机器人尚未连接。
  no_answer: 企业微信没有响应，正在重连。
  closed: 企业微信断开了连接，正在重连。
  unreachable: "连不上企业微信（{cause}）。"
  evicted: "⚠️ 有别的程序连上了同一个企业微信机器人，dreambot 已让出连接。请给 dreambot 单独建一个机器人，然后重启 dreambot。"
  no_token: 响应里没有 access_token，请检查 wecom.app.api_url。
  cannot_listen: "无法监听 {port} 端口：{cause}。请修改 wecom.app.listen。"
  stale: 已拒绝一个回调：它的时间与本机相差超过五分钟。如果不是重放的请求，请校准本机时钟。
  undecryptable: 已拒绝一个回调：无法解密。请检查 wecom.app.aes_key 和 wecom.app.corp_id。
  other_agent: 已拒绝一个回调：它是发给其他应用的。请检查 wecom.app.agent_id。
