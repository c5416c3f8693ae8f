mcp:
  no_report: 没有这份报告。
  no_token: "通过 HTTP 提供服务必须设置令牌。请把 mcp.token 设为至少 {length} 位的随机字符。"
