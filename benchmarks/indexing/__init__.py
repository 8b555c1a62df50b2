"""How fast folders are indexed and rescanned, and in how much memory."""
