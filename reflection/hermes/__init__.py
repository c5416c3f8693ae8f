"""All knowledge of Hermes Agent: its folders, its log, its result shapes, its model and its queue."""
