"""Model-written jobs in wordings that the other sets lack: exceptions, quotations, exact names and terse notes."""

FOLDERS = tuple("abc")
