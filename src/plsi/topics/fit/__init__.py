"""From the counts of texts to their topics (docs/method/topics.md)."""
