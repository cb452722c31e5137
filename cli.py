"""`python cli.py ...` is `funclass ...`, from a checkout."""

from funclass_db.commands import main

if __name__ == "__main__":
    main()
