"""The corpus as one stream of tokens, which every later step reads."""
