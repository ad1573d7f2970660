"""Evidence from outside the corpus, which a build reads only when it is asked to."""
