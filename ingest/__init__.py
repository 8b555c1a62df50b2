"""Files in, records out. Nothing here knows of the database, so it runs on any worker."""
