"""A module for each way that a file can lay a class out. Each returns a `Sitting`."""
