"""One writer for each format. Each turns values into text, and touches no output file."""
