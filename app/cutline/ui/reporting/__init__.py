"""Reports and pictures, from the window."""
