"""The ways to find emotions, behind one protocol."""
