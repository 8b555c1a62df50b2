"""Both passes on the workers of a Dask cluster. Files go in and records come out; only this process has the catalog.

Here, `first` and `second` turn queued work into `orders`, and the `crew` has a `lane` for each worker, which carries
them there in short tasks. On the worker, the `relay` passes them to the `station`, a child process with the models.
"""
