"""The speed and quality of `plsi.fit`."""
