"""Conditions for a child process, as `preexec_fn`. They need Linux."""

import ctypes

_DROP_CAPABILITY, _OVERRIDE_PERMISSIONS = 24, 1


def obey_permissions():
    """Root does not, otherwise. For anyone else the call fails, and is not needed."""
    ctypes.CDLL(None).prctl(_DROP_CAPABILITY, _OVERRIDE_PERMISSIONS, 0, 0, 0)


def full_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def make_read_only(folder):
    for path in (*folder.rglob("*"), folder):
        path.chmod(0o500 if path.is_dir() else 0o400)


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
