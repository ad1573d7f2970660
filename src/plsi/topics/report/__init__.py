"""Topics as text, tables and plots."""
