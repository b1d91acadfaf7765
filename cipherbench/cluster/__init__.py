"""Sending a run's jobs to SLURM."""
