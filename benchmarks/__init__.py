"""dcnet beside its peers. Run them from a checkout, as `python -m benchmarks.trees`."""
