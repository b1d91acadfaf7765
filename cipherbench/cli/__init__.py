"""The command line. Whatever builds, measures or draws runs as a process of its own."""
