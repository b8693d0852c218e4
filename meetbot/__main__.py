"""`python -m meetbot`."""

from meetbot.cli import main

main()
