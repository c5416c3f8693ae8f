"""The engine: from Hermes's logs to edited skills. It knows nothing of chat. Start at `dream.py`."""
