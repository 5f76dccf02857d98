"""What the checks return, and how it prints."""
