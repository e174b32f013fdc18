"""The pages for repeated work: saved jobs, and "For each file"."""
