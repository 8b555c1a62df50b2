"""The albums that the owner saved."""
