"""Reading, parsing, and finding words and terms."""
