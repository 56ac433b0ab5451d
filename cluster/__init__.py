"""Exporting a table in parts on a Dask cluster."""
