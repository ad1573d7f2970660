"""Weigh the signals of each pair: the weights, their use and their fitting."""
