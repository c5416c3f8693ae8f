"""A made-up platform, laid out as a real one is. A private chat has an id of its own, and every limit is small."""
