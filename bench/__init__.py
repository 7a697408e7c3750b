"""rasterd's benchmark. README.md says how to run it."""
