"""From files, folders and frames to documents."""
