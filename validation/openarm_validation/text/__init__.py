"""Errors, wording, tables, XML and JSON, for both packages. No maths belongs here."""
