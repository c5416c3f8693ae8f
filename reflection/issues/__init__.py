"""Filing incidents under issues, and judging whether each issue has stopped."""
