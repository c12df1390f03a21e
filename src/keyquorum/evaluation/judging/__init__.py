"""What experts' judgements say of systems, of each other, and of automatic metrics."""
