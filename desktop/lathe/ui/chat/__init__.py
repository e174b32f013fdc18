"""One chat on screen: its header, timeline and composer."""
