"""The experiment of Sterckx et al. on any collection. `protocol.run_study` is the way in."""
