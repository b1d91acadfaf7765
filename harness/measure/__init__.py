"""Measuring a study's cases, and recording what they were measured with."""
