"""Reading a table and choosing the kind of each column."""
