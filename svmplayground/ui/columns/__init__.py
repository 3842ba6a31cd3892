"""The list of a table's columns, which the import dialog and the Columns view share."""
