"""One file for each kind of evidence about a pair of words."""
