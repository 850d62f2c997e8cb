"""The questions that the labeller asks of a paper. `labeller.STAGES` has their order."""
