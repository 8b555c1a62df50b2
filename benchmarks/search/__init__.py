"""How fast a library is searched, asked and taught."""
