"""Time every public function and command, with peak memory, on inputs that nothing was tuned to."""
