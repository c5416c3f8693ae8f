channel:
  n8n: n8n
settings:
  header: must be plain ASCII on one line
