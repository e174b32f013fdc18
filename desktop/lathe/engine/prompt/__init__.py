"""Prompt encoding: the chat template, tokenisation, and escaping special tokens in untrusted text."""
