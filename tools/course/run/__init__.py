"""Run a notebook against the tests, in a sandbox."""
