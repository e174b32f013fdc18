"""Work that is repeated: saved jobs, and one request for each of many files or rows."""
