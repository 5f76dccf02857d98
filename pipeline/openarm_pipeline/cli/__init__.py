"""The command line. Modules here import the heavy ones inside their commands, so that `--help` is instant."""
