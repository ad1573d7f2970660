"""Count matrices: the form that the kernels take, and the ways into it."""
