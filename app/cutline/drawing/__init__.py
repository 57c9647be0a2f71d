"""Turns charts into pixels and pages."""
