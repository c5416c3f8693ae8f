channel:
  telegram: Telegram
settings:
  telegram_token: 应是 @BotFather 给出的 123456:ABC… 形式
  telegram_user: 应是某个人的数字 ID；不知道的话可以用 `dreambot pair` 配对
  telegram_chat: 应是聊天的数字 ID，或“聊天:话题”
init:
  telegram_token: "从 @BotFather 新建的机器人 token（输入时不显示）"
  telegram_proxy: "代理，如 socks5://127.0.0.1:1080（输入时不显示，不用代理直接回车）"
  model_address: |-
    可以现在指定一个兼容 OpenAI 接口的模型，它会读到所有 Profile 脱敏后的对话。
    接口地址，如 https://api.deepseek.com/v1（直接回车跳过）
  model_name: 模型名称
  model_key: API 密钥（不需要则直接回车）
option:
  telegram_token: dreambot 专用的 Telegram 机器人 token。
  telegram_proxy: 连接 Telegram 用的代理。
  backup_profile: 备份属于哪个 Profile（文件名看不出时才需要）。
  lesson: 要教的内容；写 - 则从标准输入读取。
  teach_skill: 写进哪个技能。默认由模型选择，否则写入常驻经验。
  patches: "一个或多个：41、#41 或 patch-041"
  issues: "一个或多个：7、#7 或 issue-007"
  reject: 一个或多个编号，后面可以跟原因；之后起草时会参考。
telegram:
  limited: Telegram 要求降低发送频率。
  moved: 群已升级为超级群，已自动切换。
  bad_token: Telegram 不接受这个 token。请检查 telegram.token；用了中转的话再检查 telegram.api_url。
  conflict: 有别的程序在用同一个 token 收消息。dreambot 需要独占一个机器人。
  refused: "Telegram 拒绝向聊天 {chat} 发消息：{cause}。请检查 ID 是否正确，以及对方是否已启动机器人或已把它拉进群。"
  unreachable: "连不上 Telegram（{cause}）。在中国大陆请设置 telegram.proxy。"
init_menu:
  telegram: Telegram
shared_bot:
  telegram: "Profile {profile} 正在使用这个 Telegram 机器人，共用会把它的 Agent 挤下线。请找 @BotFather 新建一个。"
