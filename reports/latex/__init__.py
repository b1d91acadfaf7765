"""Exhibits and references for a thesis."""
