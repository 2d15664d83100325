"""Reports on books and tables, as a page, a figure or numbers."""
