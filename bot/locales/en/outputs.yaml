mcp:
  no_report: There is no such report.
  no_token: "Over HTTP a token is required. Set mcp.token to at least {length} random characters."
