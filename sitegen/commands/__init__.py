"""The commands, one file each. Nothing else prints.

A command's file has its help as its docstring, `add_arguments(parser)`, and `run(arguments)`, which returns the
exit status.
"""
