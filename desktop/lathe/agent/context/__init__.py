"""Context management: what the model reads of the history, the token budget, paging and tool selection."""
