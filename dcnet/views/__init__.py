"""Results drawn for people to read. Nothing here needs DyNet."""
