"""Reports on books: arcs, chapters, passages and characters."""
