"""Making tables: counting a corpus, fitting vectors, and teaching the network."""
