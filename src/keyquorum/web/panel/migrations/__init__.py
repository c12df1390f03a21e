"""Each released migration stays for good: panels of every earlier version must open."""
