"""Files and data frames as typed tables, the guess at their columns' roles, and the match to a model."""
