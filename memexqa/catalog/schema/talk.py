"""Conversations, and what the owner asked to be remembered."""
