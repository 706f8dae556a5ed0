"""A seccomp filter for what namespaces and resource limits leave open."""

import errno
import platform
import struct

from counterfoil.errors import Unavailable

_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""The column of `_DENIED` that holds its numbers, and the kernel's AUDIT_ARCH for it."""
_DENIED = {
    # Memory that no limit counts.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    # The server's session keyring is inherited across namespaces.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Large parts of the kernel that no analysis needs.
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _X32_CALLS = 0, 4, 0x40000000
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EPERM


def call_filter() -> bytes:
    """Classic BPF. A condition gives the number of instructions to skip if it holds, and if it does not."""
    if platform.machine() not in _MACHINES:
        raise Unavailable("no_sandbox", f"the sandbox runs on {' and '.join(_MACHINES)}, not {platform.machine()}")
    column, architecture = _MACHINES[platform.machine()]
    refuse = (_RETURN, 0, 0, _REFUSE)
    program = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), refuse]
    program += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), refuse]
    for numbers in _DENIED.values():
        program += [(_IF_EQUAL, 0, 1, numbers[column]), refuse]
    return b"".join(struct.pack("HBBI", *step) for step in [*program, (_RETURN, 0, 0, _ALLOW)])
