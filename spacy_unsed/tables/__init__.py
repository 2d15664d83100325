"""The stored model: counts, vectors and the network."""
