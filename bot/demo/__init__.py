"""`dreambot demo`: the real pipeline on invented homes of Hermes and Claude Code."""
