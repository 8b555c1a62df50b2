"""Self-paced learning against batch training."""
