"""Reports: the arc of a book and the distribution of a table, as numbers or as a page."""
