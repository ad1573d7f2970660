"""Files: safe writing, the container for saved objects, and reading what people type."""
