"""The report's chapters, each of which adds its exhibits to a page."""
