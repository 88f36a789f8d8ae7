"""An SMTP server and a webhook on loopback, which write what they get to FOLDER as lines of JSON.

Each refuses while FOLDER holds a file named refuse-mail or refuse-slack.
"""

import asyncio
import email
import email.policy
import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from aiosmtpd.smtp import SMTP

FOLDER = Path(sys.argv[1])


def keep(route, message):
    with open(FOLDER / route, "a") as file:
        file.write(json.dumps(message) + "\n")


class Mailbox:
    async def handle_DATA(self, server, session, envelope):
        keep("mail-requests", {})
        while (FOLDER / "hang-mail").exists():
            await asyncio.sleep(0.05)
        if (FOLDER / "refuse-mail").exists():
            return "451 Try again later"
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        keep("mail", {
            "to": envelope.rcpt_tos,
            "subject": mail["subject"],
            "type": mail.get_content_type(),
            "text": mail.get_content(),
        })
        return "250 OK"


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route = self.path.split("/")[1].replace("services", "slack")
        keep(f"{route}-requests", dict(self.headers))
        while (FOLDER / f"hang-{route}").exists():
            time.sleep(0.05)
        if (FOLDER / f"limit-{route}").exists():
            self.send_response(429)
            self.send_header("Retry-After", "180")
            return self.end_headers()
        refuses = (FOLDER / f"refuse-{route}").exists()
        if not refuses:
            keep(route, body)
        self.send_response(500 if refuses else 200)
        self.end_headers()
        self.wfile.write(f"Cannot POST {self.path}".encode() if refuses else b"ok")


async def main():
    webhook = ThreadingHTTPServer(("127.0.0.1", 0), Webhook)
    threading.Thread(target=webhook.serve_forever, daemon=True).start()
    smtp = await asyncio.get_running_loop().create_server(lambda: SMTP(Mailbox(), hostname="localhost"), "127.0.0.1", 0)
    print(json.dumps([smtp.sockets[0].getsockname()[1], webhook.server_port]), flush=True)
    await smtp.serve_forever()


asyncio.run(main())
