"""What can be measured: algorithms, axes, cases, metrics and variants."""
