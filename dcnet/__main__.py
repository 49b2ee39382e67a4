"""`python -m dcnet` is the `dcnet` command."""

from dcnet.cli.main import main

if __name__ == "__main__":
    main(prog_name="dcnet")
