"""Just enough of each platform to accept or refuse a credential."""

import json
import threading

from websockets.sync.server import serve

from tests.standins.http import Server

TOKEN = "7000001:" + "tgSecretPart" * 3
ROBOT_SECRET = "robot-secret-0123456789"
APP_SECRET = "app-secret-0123456789"


class Api(Server):
    """Telegram's getMe, and WeCom's gettoken."""

    def respond(self, request):
        if request.path.endswith("/gettoken"):
            is_right = request.query["corpsecret"] == APP_SECRET
            return 200, {"errcode": 0, "access_token": "access", "expires_in": 7200} if is_right else {"errcode": 40001}
        if request.path == f"/bot{TOKEN}/getMe":
            return 200, {"ok": True, "result": {"id": 7000001, "is_bot": True, "first_name": "D", "username": "d_bot"}}
        return 401, {"ok": False, "error_code": 401, "description": "Unauthorized"}


class RobotGate:
    def __enter__(self):
        self.commands = []
        self._server = serve(self._talk, "127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()

    def _talk(self, socket):
        for frame in map(json.loads, socket):
            self.commands.append(frame["cmd"])
            code = 0 if frame["body"].get("secret") == ROBOT_SECRET else 853000
            socket.send(json.dumps({"headers": frame["headers"], "errcode": code}))
