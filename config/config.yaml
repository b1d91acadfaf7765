# What a run does where the command line does not say. Plain `snakemake` takes the same keys after
# --config, and config/schemas/config.yaml validates them.

# Each is STUDY or FILE.yaml, and may end in :EXHIBIT. An empty list means every shipped study.
studies: []
# quick, standard or full.
preset: quick
# Samples the preset's cases as this other preset does.
sampling: ""
# Skips a case whose one sample would take longer than this, as in 1 min, whatever the preset allows.
limit: ""
# The most time that each study spends on further rounds, as in 20 min, whatever the preset allows.
extra: ""
# Holds the result sets and the report.
out: results
# Names the result set.
machine: local
# Which GPU, of those that CUDA shows.
device: 0
# Whether to measure again what the result set already has.
force: false
# A git revision, whose kernels then take turns with today's.
against: ""
# Overrides each study's margin, as in 2%.
margin: ""
# Whether a slower or a lost case fails the run, and whether an undecided one does.
fail_on_regression: false
fail_on_undecided: false

# Whether to render the report.
report: true

# I/N measures only that shard of the run, and renders no report.
shard: ""
