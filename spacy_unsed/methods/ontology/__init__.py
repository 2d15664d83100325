"""Shivhare and Saritha's detector: a tree of emotion words, scored by frequency over depth."""
