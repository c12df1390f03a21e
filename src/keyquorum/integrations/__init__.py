"""Keyquorum inside other libraries."""
