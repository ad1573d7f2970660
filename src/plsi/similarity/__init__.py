"""What thesauri and networks share: lists of neighbours, scorers of pairs, and people's judgements."""
