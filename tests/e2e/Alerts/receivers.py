"""An SMTP server and a webhook on loopback, which write what they get to FOLDER as lines of JSON.

Each refuses while FOLDER holds a file named refuse-mail or refuse-slack.
"""

import asyncio
import email
import email.policy
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from aiosmtpd.smtp import SMTP

FOLDER = Path(sys.argv[1])


def keep(route, message):
    with open(FOLDER / route, "a") as file:
        file.write(json.dumps(message) + "\n")


class Mailbox:
    async def handle_DATA(self, server, session, envelope):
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
        refuses = (FOLDER / "refuse-slack").exists()
        if not refuses:
            keep("slack", body)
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
