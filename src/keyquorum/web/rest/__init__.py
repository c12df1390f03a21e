"""Extraction over HTTP: a REST API, and a page on which to try it."""
