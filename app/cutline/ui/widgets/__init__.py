"""Widgets that know nothing of the study."""
