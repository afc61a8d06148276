"""The compiler: it binds generic code to one game, and has numba turn it into machine code."""
