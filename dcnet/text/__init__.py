"""Trees, sentences, file formats, word vectors and scores. Nothing here needs DyNet."""
