"""A table of typed columns, and how cells are gathered into one."""
