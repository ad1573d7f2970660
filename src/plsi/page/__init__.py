"""The page that `plsi view` writes: its data is packed here, and its interface is in assets/."""
