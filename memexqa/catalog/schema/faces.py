"""Faces, their groups, and the people whom the owner named."""
