"""One stream of tokens, and the counters that turn it into labelled matrices."""
