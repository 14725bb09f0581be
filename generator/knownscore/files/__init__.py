"""Reading and writing files. Nothing here knows the model."""
