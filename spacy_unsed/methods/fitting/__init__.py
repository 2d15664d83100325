"""Adapting a model to a user's labels, with no torch."""
