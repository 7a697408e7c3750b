"""What the tests share: running the built programs, and reading and comparing their pictures."""
