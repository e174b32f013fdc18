"""The KV cache: reusing a prompt's prefix in memory and from disk, and prefilling the rest."""
