"""`python -m modedetect`."""

from modedetect.cli import main

if __name__ == "__main__":
    main()
