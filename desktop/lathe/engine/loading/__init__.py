"""Loading a GGUF: probing it in a child process, tuning, and placing its layers on the GPU and CPU."""
