"""What came of runs, as values, and pure functions that write them as text, JUnit XML or HTML."""
