"""Who feels something, and why: from a detector's results and a parse to mentions and their characters."""
