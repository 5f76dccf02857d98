"""Trials: make the emitted model do physical work, and set what is measured beside what theory predicts."""
