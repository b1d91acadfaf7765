"""Drawing an exhibit as a figure."""
