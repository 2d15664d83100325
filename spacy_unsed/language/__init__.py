"""All that depends on a language: its cues, the roles of its words, its morphology and its emotion sets."""
