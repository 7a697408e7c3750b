"""Debian packages for any architecture, unpacked into the cache. Needs no root, and installs nothing."""

import tempfile
from pathlib import Path

from support.programs import CACHE, execute


def unpacked_packages(architecture, *packages):
    """The folder that holds the files of these packages, without their dependencies."""
    folder = CACHE / "-".join([*packages, architecture])
    if folder.exists():
        return folder
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        work = Path(name)
        (work / "lists/partial").mkdir(parents=True)
        (work / "status").touch()
        (work / "apt.conf").write_text(f"""
            #clear APT::Architectures;
            #clear APT::Update;
            APT::Architecture "{architecture}";
            APT::Sandbox::User "root";
            Acquire::Languages "none";
            Dir::Cache "{work}";
            Dir::State "{work}";
            Dir::State::status "{work}/status";
        """)
        apt_get = ["apt-get", "--config-file", work / "apt.conf"]
        # A source that lacks this architecture fails the update; only the download must succeed.
        execute(*apt_get, "update", check=False)
        execute(*apt_get, "download", *packages, cwd=work)
        for archive in work.glob("*.deb"):
            execute("dpkg-deb", "--extract", archive, work / "files")
        (work / "files").rename(folder)
    return folder
