"""A real PostgreSQL server of the test's own, reached only through a socket in a private folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from adbc_driver_postgresql import dbapi

from support.reference import require

PASSWORD = "hunter-7f3a9c"


@dataclass
class Postgres:
    folder: Path

    def url(self, user="admin", password=PASSWORD):
        return f"postgresql://{user}:{password}@/postgres?host={self.folder}"

    def run(self, *statements, user="admin"):
        """The last statement's rows."""
        with dbapi.connect(self.url(user), autocommit=True) as connection:
            for statement in statements:
                with connection.cursor() as cursor:
                    rows = cursor.execute(statement).fetchall()
        return rows


@contextmanager
def start_postgres():
    # Debian keeps the server's programs off the PATH.
    folders = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
    pg_ctl = shutil.which("pg_ctl", path=os.pathsep.join(folders))
    require(pg_ctl, "PostgreSQL is not installed: pg_ctl was not found")
    # The server refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def control(*words):
            command = [pg_ctl, "--silent", "--pgdata", folder / "data", *words]
            subprocess.run(command, user=user, cwd=folder, check=True)

        control("init", "-o", "-U admin --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N")
        control("start", "--log", "log", "-o", f"-k {folder} -h '' -F")
        try:
            yield Postgres(folder)
        finally:
            control("stop", "--mode", "immediate")
