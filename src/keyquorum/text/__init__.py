"""Tokens, sentences, tags, phrase keys and candidates."""
