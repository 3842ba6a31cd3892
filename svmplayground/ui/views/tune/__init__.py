"""The search over C and γ."""
