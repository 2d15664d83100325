"""From the values of words to the scores of texts: context, pooling and metrics."""
