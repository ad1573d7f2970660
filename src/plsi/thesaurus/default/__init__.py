"""The default recipe (docs/default-recipe.md). A look-up imports only `scorer`, which needs no SciPy."""
