"""Programs that write the files that the package carries."""
