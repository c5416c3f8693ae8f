channel:
  n8n: n8n
settings:
  header: 只能是单行的 ASCII 文本
