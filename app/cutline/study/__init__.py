"""The data with every choice made about it, and what follows from them."""
