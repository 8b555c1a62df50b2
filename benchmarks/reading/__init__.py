"""The readers and the answer network: their accuracy, their speed, and the training of the network."""
