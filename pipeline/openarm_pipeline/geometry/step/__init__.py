"""The text of a STEP file: its names, units and product tree. Solids are handed to `kernel` one by one."""
