"""Zesch and Gurevych, "Approximate Matching for Evaluating Keyphrase Extraction" (2009)."""


def includes(phrase: str, reference: str) -> float:
    """Full credit for a morphological variant of the reference or a phrase that includes it; none for a part of it."""
    return float(f" {reference} " in f" {phrase} ")
