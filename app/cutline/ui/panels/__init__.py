"""Parts of the window. Each reads the evaluation and sends edits to the store."""
