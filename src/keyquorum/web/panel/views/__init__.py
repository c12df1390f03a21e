"""Pages. The rules that they follow live outside this package."""
