"""The gate: rules, approvals, and the scheduling and execution of each tool call."""
