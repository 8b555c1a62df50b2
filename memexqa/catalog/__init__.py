"""The SQL catalog: the one source of truth about a library."""
