"""What surrounds a program: flags, logging, tests and text helpers."""
