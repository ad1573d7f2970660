"""The shares of topics over time and by category (docs/method/trends.md)."""
