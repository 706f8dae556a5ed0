"""The command line that starts an interpreter which sees its own libraries and nothing else of the host."""

import os
import shutil
import site
import sys
import sysconfig
from pathlib import Path

from counterfoil.errors import Unavailable

NOBODY = "65534"
SYSTEM_LIBRARIES = "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"
ENVIRONMENT = {
    "HOME": "/tmp",
    "TZ": "UTC",
    # Thread pools and their arenas would use up the limits on processes and address space.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}


def walled_python(program: str, scratch_bytes: int) -> list[str]:
    bwrap, python = _find("bwrap", "bubblewrap"), os.path.realpath(sys.executable)
    mounts = {path: path for path in _visible(python)}
    launcher: list[str] = []
    if os.geteuid() == 0:
        mounts = {path: f"/tmp/{number}" for number, path in enumerate(mounts)}
        launcher = _as_nobody(bwrap, mounts)
        bwrap = "/tmp/bwrap"
    return [
        *launcher,
        *(bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--new-session"),
        *("--hostname", "sandbox", "--clearenv"),
        *(word for name, value in ENVIRONMENT.items() for word in ("--setenv", name, value)),
        *("--proc", "/proc", "--dev", "/dev", "--size", str(scratch_bytes), "--tmpfs", "/tmp"),
        *(word for path, origin in mounts.items() for word in ("--ro-bind", origin, path)),
        # Both are memory that no limit would count.
        *("--remount-ro", "/dev", "--remount-ro", "/"),
        *("--chdir", "/tmp", python, "-I", "-S", "-B", "-u", "-X", "utf8", "-c", program),
    ]


def package_folders() -> list[str]:
    folders = [*([site.getusersitepackages()] if site.ENABLE_USER_SITE else []), *site.getsitepackages()]
    return [folder for folder in folders if Path(folder).is_dir()]


def _visible(python: str) -> list[str]:
    own_libraries = Path(sysconfig.get_path("stdlib")).resolve().parent
    paths = dict.fromkeys([*SYSTEM_LIBRARIES, str(own_libraries), *package_folders(), python])
    return [path for path in paths if Path(path).exists()]


def _as_nobody(bwrap: str, mounts: dict[str, str]) -> list[str]:
    """No process limit binds root, so it must go. But the interpreter may be under /root, which only root can enter.

    So root first mounts each folder, in a private mount namespace, where anyone can reach it.
    """
    return [
        *(bwrap, "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", "/tmp", "--ro-bind", bwrap, "/tmp/bwrap"),
        *(word for path, staged in mounts.items() for word in ("--ro-bind", path, staged)),
        *("--chdir", "/", _find("setpriv", "util-linux"), "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"),
        *("--inh-caps=-all", "--no-new-privs", "--pdeathsig", "KILL"),
    ]


def _find(program: str, package: str) -> str:
    if sys.platform != "linux":
        raise Unavailable("no_sandbox", "the sandbox needs Linux; run the worker there, or in a container")
    if path := shutil.which(program):
        return path
    raise Unavailable("no_sandbox", f"{program} is not on the PATH; install the system package {package}")
