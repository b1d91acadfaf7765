"""Profiling with Nsight Compute."""
