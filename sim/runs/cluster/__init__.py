"""Playing on a Dask cluster. Workers need this package and nothing else."""
