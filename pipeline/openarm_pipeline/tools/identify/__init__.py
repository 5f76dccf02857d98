"""Check a model against logs of a real arm, and fit it. docs/identify.md gives the method."""
