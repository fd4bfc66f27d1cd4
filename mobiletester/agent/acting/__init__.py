"""Looking at the phone and touching it."""
