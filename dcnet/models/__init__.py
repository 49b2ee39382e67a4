"""The networks of Liu, Qiu and Huang (2017): cells, encoders, the classifier and the matcher."""

from dcnet.models import dynamic  # noqa: F401  (defining a cell is what registers its name)
