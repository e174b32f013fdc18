"""Models that run on llama.cpp in this process."""
