"""Prompt injection: a scripted model obeys every instruction that is planted in what it reads."""
