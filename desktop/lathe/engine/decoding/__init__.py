"""Token generation: the decode loop, sampling, grammar constraints and speculative decoding."""
