"""What phones need: pairing and unfinished uploads."""
