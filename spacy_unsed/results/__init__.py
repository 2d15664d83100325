"""What a Doc stores, and the attributes and explanations that are read from it."""
