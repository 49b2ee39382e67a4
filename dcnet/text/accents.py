"""An accent may be part of its letter or a character after it. Models see the first spelling."""

from functools import partial
from unicodedata import normalize

composed = partial(normalize, "NFC")  # for looking up; what is written out stays as it was typed
decomposed = partial(normalize, "NFD")
