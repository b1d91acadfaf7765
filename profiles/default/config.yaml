# Snakemake reads this because it lies beside the Snakefile.
scheduler: greedy
# Runs take locks of their own, which a kill cannot leave behind.
nolock: true
drop-metadata: true
# Our jobs write each output in one step, so a kill leaves none half done.
ignore-incomplete: true
show-failed-logs: true
