"""Whole days, played against `serve`."""
