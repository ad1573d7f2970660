"""What describes topics to a reader: names, examples, and the words that are new."""
