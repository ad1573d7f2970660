"""The ways to learn a thesaurus: the default, the paper's, and its baselines."""
