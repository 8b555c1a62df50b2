"""Plans, and the retrieval that runs them."""
