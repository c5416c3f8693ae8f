"""The report, the summary, and the views that chat, page and terminal share."""
