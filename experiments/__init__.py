"""A script per data set. Run them from a checkout, as `python -m experiments.sst`."""
