"""`python -m wayside` is the `wayside` command."""

from wayside.cli.main import main

if __name__ == "__main__":
    main()
