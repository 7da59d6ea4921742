"""What an expression can hold and do: lists, columns, tables, dates, formats, and the registry of functions."""
