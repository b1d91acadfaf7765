"""Compiling the harness, the load program, and a module for each variant."""
