"""How good a model is on points that it has not seen, and the search for a better one."""
