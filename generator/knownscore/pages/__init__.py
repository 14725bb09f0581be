"""What each document says. `render` lays it out."""
