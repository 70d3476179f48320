# Runs offline, on the shop's two simulated models: faultsieve batch examples/batch/grid.yaml
suite: shop
task: small_refund
strategy: [single, retry]
faults: core

models:
  - sim:careless
  - sim:careful
prompts:
  - default
  - prompts/check-first.txt
seeds: [1, 2]
