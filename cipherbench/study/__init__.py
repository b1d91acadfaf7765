"""Reading a study and planning its cases. It reads files, and probes nothing."""
