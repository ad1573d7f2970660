"""The thesaurus, its exports and its page."""
