"""The `judged` metric: trees that predict experts' appropriateness and silence scores.

It sees a document's title and text, the run's phrases and the references, and nothing else.
"""
