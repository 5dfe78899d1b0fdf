"""Labelling at scale: other processes, a Dask cluster, shards, and samples of huge targets."""
