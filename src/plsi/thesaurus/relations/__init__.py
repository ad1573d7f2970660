"""Typed relations between headwords: their table, and what finds each kind."""
