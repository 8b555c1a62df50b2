"""A real PostgreSQL server of the tests' own: in a temporary folder, and listening only on a socket in that folder."""

import itertools
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

import psycopg

from memexqa import Library
from memexqa.catalog.address import Address, read_address, write_address
from memexqa.catalog.opening import KEY

MISSING = "PostgreSQL is not installed (Debian: apt install postgresql), so the tests on it are skipped."
USER, PASSWORD = "owner", "s3cr3t p@ss/w%rd"


def programs():
    """The folder of the newest server's programs, if there is one. Debian keeps them off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = debian[-1] if debian else shutil.which("initdb")
    return Path(found).resolve().parent if found and os.name == "posix" else None


class Server:
    """Libraries use it as an ordinary user with a password."""

    def __init__(self, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="memexqa-pg-"))  # a socket's path must be short
        self._options = [] if durable else ["--fsync=off", "--full_page_writes=off"]
        self._numbers, self._template, self._folders = itertools.count(), None, {}
        self._as = {"cwd": self.folder}
        if os.getuid() == 0:  # as whom it refuses to run
            shutil.chown(self.folder, "nobody")
            self.folder.chmod(0o750)  # for root's own group, since a test may give up root's powers
            self._as |= {"user": "nobody", "group": self.folder.stat().st_gid, "extra_groups": []}
        options = ["--username=admin", "--encoding=UTF8", "--locale=C", "--no-sync", "--auth=reject"]
        subprocess.run([programs() / "initdb", *options, "data"], check=True, capture_output=True, **self._as)
        (self.folder / "data" / "pg_hba.conf").write_text("local all admin trust\nlocal all all scram-sha-256\n")
        self.start()
        self.run(f"CREATE ROLE {USER} LOGIN PASSWORD '{PASSWORD}'")

    def start(self):
        command = [programs() / "postgres", "-D", "data", "-k", self.folder, "-p", "5432", "-h", "", *self._options]
        with open(self.folder / "log", "ab") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **self._as)
        while True:
            try:
                return self.run("SELECT 1")
            except psycopg.OperationalError:
                assert self._process.poll() is None, (self.folder / "log").read_text()
                time.sleep(0.02)

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def run(self, statement, url=None):
        """As the administrator, in the database of `url`."""
        place = {"host": str(self.folder), "port": 5432, "dbname": name_in(url) if url else "postgres"}
        with psycopg.connect(**place, user="admin", autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def url(self, name):
        return f"postgresql://{USER}:{quote(PASSWORD, safe='')}@:5432/{name}?host={self.folder}"

    def new_database(self, options=""):
        name = f"catalog{next(self._numbers)}"
        self.run(f"CREATE DATABASE {name} OWNER {USER} {options}")
        return self.url(name)

    def provide(self, folder):
        """Gives a new library a database, and the copy of a library a copy of its database."""
        address = read_address(folder)
        if address is None and not (folder / "catalog.sqlite").exists():
            if self._template is None:  # copying it is quicker than migrating
                self._template = self.new_database()
                Library.move_catalog(self._template, self.folder / "template")
            self._clone(self._template, folder)
        elif address and (first := self._folders.get(address.url, folder)) != folder and first.exists():
            self._clone(address.url, folder)

    def drop_under(self, path):
        for url, folder in list(self._folders.items()):
            if folder.is_relative_to(path):
                self.run(f"DROP DATABASE {name_in(url)} WITH (FORCE)")
                del self._folders[url]

    def _clone(self, url, folder):
        address = Address(self.new_database(f"TEMPLATE {name_in(url)}"), secrets.token_hex(16))
        self.run(f"UPDATE settings SET value = '{address.key}' WHERE name = '{KEY}'", address.url)
        write_address(folder, address)
        self._folders[address.url] = folder


def name_in(url):
    return psycopg.conninfo.conninfo_to_dict(url)["dbname"]
