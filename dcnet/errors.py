"""The errors that a user can cause and correct. Each message names the place and the cause."""


class DcnetError(Exception):
    """The base of dcnet's errors; the command line prints these without a traceback."""


class DataError(DcnetError, ValueError):
    """Text, trees, tables or word vectors that cannot be read as they stand."""


class ModelError(DcnetError):
    """A model or checkpoint that is missing, damaged or unfit for the job asked of it."""


class SettingsError(DcnetError, ValueError):
    """A setting that is out of range, or at odds with another."""


class TrainingError(DcnetError):
    """A training run that cannot go on."""


class WorkerError(DcnetError):
    """Worker processes or a cluster that cannot be reached, or that died."""
