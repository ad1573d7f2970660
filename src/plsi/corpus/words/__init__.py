"""What a word is: forms, lemmas, tags, terms and abbreviations."""
