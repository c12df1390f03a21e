"""What Keyquorum serves over HTTP."""
