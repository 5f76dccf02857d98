"""How far each inertial and gravity torque can be trusted: `analysis` propagates, and `sampling` draws robots."""
