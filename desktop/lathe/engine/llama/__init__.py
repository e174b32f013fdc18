"""The binding to llama.cpp's C API: its libraries, devices, model and context, attention kernels and threads."""
