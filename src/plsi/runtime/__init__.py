"""What the machine offers: instruction sets, threads, memory and a terminal."""
