"""Learning from documents: backgrounds from unlabelled text, models from opinions."""
