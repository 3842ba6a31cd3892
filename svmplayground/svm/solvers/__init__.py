"""Runs the compiled loops for one machine: shortcuts, rescues and the certificate."""
