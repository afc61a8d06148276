"""What the program needs from its machine: files, locks, cores, threads and a progress bar."""
