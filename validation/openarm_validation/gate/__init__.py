"""The checks that every build passes before it replaces a file."""
