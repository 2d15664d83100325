"""From characters to word codes."""
