"""Scoring candidates and selecting the best."""
