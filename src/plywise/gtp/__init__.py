"""The Go Text Protocol, version 2: being an engine, and playing against one."""
