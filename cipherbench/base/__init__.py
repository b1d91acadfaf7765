"""Errors, files, units, paths and the host: what every other package may use."""
