"""Groups faces as they arrive, and gives the groups the names that the owner and the files say."""
