"""Reports on a table: shares, trends, topics, and what stands out."""
