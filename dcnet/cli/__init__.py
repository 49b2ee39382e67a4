"""The `dcnet` command. Each subcommand parses its options, calls one function and prints."""
