"""nginx on loopback, for the crawls."""

import contextlib
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import output_of

CONFIG = """\
daemon off; master_process off; pid {work}/nginx.pid;
events {{}}
http {{
    access_log off; sendfile on; keepalive_requests 100000; default_type text/html;
    types {{ video/mp4 mp4; text/plain txt; }} gzip_static always;
    client_body_temp_path {work}; proxy_temp_path {work}; fastcgi_temp_path {work};
    uwsgi_temp_path {work}; scgi_temp_path {work};
    server {{
        listen 127.0.0.1:{port}; root {work}/{folder};
        location = /start.html {{ root {work}; }}
    }}
}}
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def nginx(folder: str) -> Iterator[str]:
    port = free_port()
    config = Path("nginx.conf").resolve()
    config.write_text(CONFIG.format(work=Path.cwd(), port=port, folder=folder))
    with subprocess.Popen(["nginx", "-e", "/dev/null", "-c", config]) as server:
        try:
            site = f"http://127.0.0.1:{port}"
            output_of("curl", "-s", "--retry", "5", "--retry-connrefused", site)
            yield site
        finally:
            server.terminate()
