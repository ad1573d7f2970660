"""From a corpus to the counts that topics are fitted to."""
