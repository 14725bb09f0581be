"""From a file's cells to a `Sitting`: who sat the test, and what each of them had right."""
