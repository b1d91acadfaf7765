# The keys of config/config.yaml, which explains them, as JSON Schema.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [studies, preset, sampling, limit, extra, out, machine, device, force, against, margin, fail_on_regression, fail_on_undecided, report, shard]
properties:
  studies: {type: [string, array], items: {type: string}}
  preset: {type: string}
  sampling: {type: string}
  limit: {type: [string, number]}
  extra: {type: [string, number]}
  out: {type: [string, number]}
  machine: {type: [string, number]}
  device: {type: [string, integer], minimum: 0, pattern: "^[0-9]+$", expected: a whole number}
  force: &flag {type: [string, boolean], pattern: "(?i)^(true|false|yes|no)$", expected: true or false}
  against: {type: [string, integer]}
  margin: {type: [string, number]}
  fail_on_regression: *flag
  fail_on_undecided: *flag
  report: *flag
  shard: {type: [string, number]}
