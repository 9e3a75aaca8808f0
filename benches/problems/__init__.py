"""The test problems, one family a file."""
