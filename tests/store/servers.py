"""Real SPARQL servers on free loopback ports, for the tests and for benchmarks/faults.py."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

SERVERS = ("oxigraph", "virtuoso")
# The login of a new Virtuoso database. Oxigraph never asks for one.
LOGIN = {"METALEAD_KG_STORE_USER": "dba", "METALEAD_KG_STORE_PASSWORD": "dba"}
INSTALL = {"oxigraph": "pip install oxigraph", "virtuoso": "apt-get install virtuoso-opensource-7-bin"}

# The two limits under [SPARQL] are those that Debian ships. The last two under [Parameters] shorten planning.
_VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = virtuoso-temp.db
TransactionFile = virtuoso-temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
CaseMode = 2
DirsAllowed = .
NumberOfBuffers = 40000
StopCompilerWhenXOverRunTime = 1
MaxOptimizeLayouts = 20
[HTTPServer]
ServerPort = 127.0.0.1:{port}
ServerRoot = .
ServerThreads = 20
MaxKeepAlives = 20
Charset = UTF-8
[SPARQL]
ResultSetMaxRows = 10000
MaxQueryExecutionTime = 60
"""


def program_of(server):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    return shutil.which({"oxigraph": "oxigraph", "virtuoso": "virtuoso-t"}[server], path=path)


@contextmanager
def running(server, folder):
    """Starts a server with an empty database in a folder, and gives the URL of its query endpoint."""
    port, sql_port = free_ports(2)
    if server == "oxigraph":
        arguments, path = ["serve", "--location", "data", "--bind", f"127.0.0.1:{port}"], "query"
        ready = "Listening for requests"
    else:
        (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(port=port, sql_port=sql_port))
        arguments, path, ready = ["+foreground", "+configfile", "virtuoso.ini"], "sparql", "Server online"
    log = folder / "output.log"
    with log.open("wb") as output:
        process = subprocess.Popen([program_of(server), *arguments], cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while ready not in log.read_text(errors="replace"):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{server} did not start:\n{log.read_text(errors='replace')[-2000:]}")
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/{path}"
    finally:
        process.kill()
        process.wait()


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]
