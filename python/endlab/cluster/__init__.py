"""Solving a table, or exporting it in parts, on a Dask cluster."""
