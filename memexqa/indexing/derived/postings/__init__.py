"""The inverted index: compressed, memory-mapped lists of the items that hold each term."""
