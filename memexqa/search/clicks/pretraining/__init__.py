"""How the shipped query embedding is trained: on a search log made of captions, and on lists of words."""
