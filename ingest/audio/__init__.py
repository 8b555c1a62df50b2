"""Soundtracks in, words and sounds with their times out."""
