"""What a collection looks like: its annotators, its keyphrases, and how many of them candidate patterns can reach."""
