"""The data that passes between the parts. Times are Unix seconds. Only a transcript holds unredacted text."""
