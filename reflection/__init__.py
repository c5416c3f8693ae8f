"""The engine: from an agent's logs to edited skills. It knows nothing of chat. Start at `dream.py`."""
