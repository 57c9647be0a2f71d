"""What each plot and table shows, as plain values."""
