"""Documents: Python describes each one, and templates lay the description out."""
