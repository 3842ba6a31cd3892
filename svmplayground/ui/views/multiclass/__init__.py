"""How several machines make one prediction."""
