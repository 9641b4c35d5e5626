"""The engine that finds a pattern's hits. It is plain NumPy, because Numba is too slow to import."""
