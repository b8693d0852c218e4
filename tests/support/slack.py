"""A stand-in for Slack's Web API on loopback, for the real client to talk to."""

import asyncio
import json
import threading

from aiohttp import web


class LoopbackSlack:
    TOKEN = "xoxb-loopback-secret"
    HOST = "U0HOST"
    DIRECT = "D0HOST"

    def __init__(self):
        self.calls, self.messages, self.files = [], [], []
        self.outages = []
        """HTTP statuses with which to answer the next requests."""
        self._uploads = {}

    def __enter__(self):
        app = web.Application(client_max_size=2**24)
        app.add_routes(
            [web.route("*", "/api/{method}", self._api), web.post("/upload/{id}", self._upload)]
        )
        self._loop, self._runner = asyncio.new_event_loop(), web.AppRunner(app)
        self._loop.run_until_complete(self._runner.setup())
        self._loop.run_until_complete(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self._origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self._origin}/api/"
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _upload(self, request):
        self._uploads[request.match_info["id"]] = await request.read()
        return web.Response(text="OK")

    async def _api(self, request):
        if self.outages:
            status = self.outages.pop(0)
            if status == 429:
                busy = {"ok": False, "error": "ratelimited"}
                return web.json_response(busy, status=429, headers={"Retry-After": "7"})
            return web.Response(status=status, text="<h1>Down</h1>", content_type="text/html")
        if request.headers.get("Authorization") != f"Bearer {self.TOKEN}":
            return web.json_response({"ok": False, "error": "invalid_auth"})
        body = await (
            request.json() if request.content_type == "application/json" else request.post()
        )
        self.calls.append(request.match_info["method"])
        reply = self._answer(self.calls[-1], {**request.query, **body})
        return web.json_response({"ok": "error" not in reply, **reply})

    def _answer(self, method, given):
        match method:
            case "conversations.open" if given["users"] == self.HOST:
                return {"channel": {"id": self.DIRECT}}
            case "conversations.open":
                return {"error": "user_not_found"}
            case "chat.postMessage":
                self.messages.append(given)
                return {}
            case "files.getUploadURLExternal":
                return {"file_id": "F1", "upload_url": f"{self._origin}/upload/F1"}
            case "files.completeUploadExternal":
                (file,) = json.loads(given["files"])
                self.files.append(given | {"content": self._uploads[file["id"]]})
                return {"files": [file]}
        return {"error": "unknown_method"}
