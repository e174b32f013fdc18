"""The vocabulary that every other layer shares. Imports nothing but the standard library."""
