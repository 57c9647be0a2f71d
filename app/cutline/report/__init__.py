"""Turns an evaluation into JSON, text and documents."""
