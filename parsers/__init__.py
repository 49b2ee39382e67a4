"""The tagger, the stack RNN and the shift-reduce parser of the DyNet tutorial."""
