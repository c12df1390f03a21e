"""Matching, metrics, significance and agreement. It takes runs, whoever made them.

`Scorer(documents, settings)` prepares a collection once and scores any number of runs against it.
"""
