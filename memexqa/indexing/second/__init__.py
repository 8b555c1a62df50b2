"""What follows once a file is listed: a video's shots, then faces, printed text, speech and sounds."""
