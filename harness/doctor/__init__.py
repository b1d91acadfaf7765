"""`cipherbench doctor`: what this machine can run."""
