"""One run: its request, the Snakemake process that carries it out, and its progress."""
