"""The command line: thin commands over the catalog."""
