"""The manual and the glossary, in a window of their own."""
