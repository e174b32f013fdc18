"""The sandbox on macOS: Seatbelt. Written from the profile language's documentation, and not yet run on a Mac."""

from pathlib import Path

from lathe.system.sandbox.policy import SandboxPolicy

# Not every sysctl: one of them gives another process's environment, with its keys.
# dirhelper only names the temporary folder. Without it, git and the other xcrun shims warn at every start.
_BASE = """\
(version 1)
(deny default)
(allow process-exec process-fork ipc-posix-sem file-read-metadata)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.hostname" "kern.version" "kern.maxfilesperproc" "kern.usrstack64"))
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))
(allow file-read* (literal "/") (subpath "/usr") (subpath "/bin") (subpath "/sbin") (subpath "/opt") (subpath "/dev")
  (subpath "/System/Library") (subpath "/System/Volumes/Preboot") (subpath "/Library") (subpath "/Applications")
  (subpath "/private/etc") (subpath "/private/var/db") (subpath "/private/var/select"))
(deny file-read* (subpath "/Library/Keychains"))
(allow file-write-data (literal "/dev/null") (subpath "/dev/fd"))"""

_NETWORK = """\
(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration") (global-name "com.apple.networkd"))"""


def arguments(policy: SandboxPolicy) -> list[str]:
    """What goes between ``sandbox-exec`` and the program. Paths are parameters, so none can become part of a rule."""
    around = [path for path in policy.hidden if path in policy.workspace.parents]
    # The last rule that matches decides.
    rules: list[tuple[str, str, Path]] = [
        *(("allow file-read*", "subpath", path.resolve()) for path in policy.readable),
        *(("deny file-read*", "subpath", path) for path in around),
        ("allow file-read* file-write*", "subpath", policy.scratch),
        ("allow file-read* file-write*" if policy.writes else "allow file-read*", "subpath", policy.workspace),
        *(("deny file-write-unlink", "literal", path) for path in (policy.workspace, *policy.pinned)),
        *(("deny file-write*", "subpath", path) for path in policy.locked),
        *(("deny file-read* file-write*", "subpath", path) for path in policy.hidden if path not in around),
    ]
    lines = [f'({action} ({kind} (param "P{number}")))' for number, (action, kind, _) in enumerate(rules)]
    parameters = [f"-DP{number}={path}" for number, (_, _, path) in enumerate(rules)]
    return ["-p", "\n".join([_BASE, *[_NETWORK] * policy.network, *lines]), *parameters, "--"]
