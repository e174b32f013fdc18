"""The machine: folders, settings, keychain, child processes, sandbox and hardware."""
