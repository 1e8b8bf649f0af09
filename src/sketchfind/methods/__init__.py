"""The built-in methods, a module for each.

The command line reads every declaration to build its flags. So a method that needs compiled code is a package,
which declares it in `__init__` and imports the rest only when it runs.
"""
