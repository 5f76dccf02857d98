"""Point a description at another CAD file, by finding its parts there by shape and position."""
