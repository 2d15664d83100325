"""spaCy's factories and components."""
