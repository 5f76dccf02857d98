"""CAD sources. They stand in for a CAD system: their only output is STEP."""
