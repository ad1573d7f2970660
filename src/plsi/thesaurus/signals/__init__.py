"""One file for each kind of evidence about a pair of words. The default recipe lists those that it uses."""
