"""A stand-in for an OpenAI-compatible server, on loopback. It replies rightly unless a test says otherwise."""

import base64
import contextlib
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from helpers import svg_of
from PIL import Image

import infinite_world
from infinite_world_evaluator.inputs import load_image
from infinite_world_evaluator.language.parsing import parse_caption
from infinite_world_evaluator.scoring.answer_grading import kind_and_truth

KINDS = {row["question"]: row["kind"] for row in infinite_world.prompts("3-9-qa", per_class=30)}


def right_svg(caption):
    target = parse_caption(caption)
    return svg_of(target.figure, target.count, target.color)


def right_png(caption):
    Image.fromarray(load_image(right_svg(caption))).reduce(4).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def right_answer(image, question):
    seen, kind = infinite_world.read(image), KINDS[question]
    return kind_and_truth({"kind": kind, "figure": seen.figure, "count": seen.count, "color": seen.color})[1]


def completion(text, ending="stop", model="tiny", **fields):
    choice = {"index": 0, "finish_reason": ending, "message": {"role": "assistant", "content": text, **fields}}
    return 200, {"id": "1", "object": "chat.completion", "created": 0, "model": model, "choices": [choice]}


def failure(status, message="it broke", code=None):
    return status, {"error": {"message": message, "code": code}}


class Endpoint(ThreadingHTTPServer):
    """`script(number, body)` may return a status, a response and perhaps headers, in place of the right response.

    Numbers count from 1. A response is JSON, bytes, or an iterator of bytes. `entry()` is how the model is listed.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.lock = f"http://127.0.0.1:{self.server_port}/v1", threading.Lock()
        self.bodies, self.keys, self.files, self.script = [], {}, {}, lambda number, body: None
        self.entry = lambda: {"id": "tiny"}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, path, body):
        if path not in ("/v1/chat/completions", "/v1/images/generations"):
            return 404, {"detail": "Not Found"}
        with self.lock:
            self.bodies.append(body)
            number = len(self.bodies)
        if scripted := self.script(number, body):
            return scripted
        if body["model"] != "tiny":
            return failure(404, "no such model")
        if "prompt" in body:
            return 200, {"created": 0, "data": [{"b64_json": base64.b64encode(right_png(body["prompt"])).decode()}]}
        content = body["messages"][-1]["content"]
        if isinstance(content, str):
            return completion(f"Here:\n```svg\n{right_svg(content.splitlines()[0].rpartition('SVG: ')[2])}\n```")
        return completion(right_answer(base64.b64decode(content[0]["image_url"]["url"][22:]), content[1]["text"]))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/v1/models":
            self.send(200, {"object": "list", "data": [self.server.entry()]})
        else:
            self.send(*((200, self.server.files[self.path]) if self.path in self.server.files else failure(404)))

    def do_POST(self):
        self.send(*self.server.answer(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))

    def send(self, status, content, headers=None):
        self.server.keys[self.path] = self.headers["Authorization"]
        is_json = isinstance(content, dict | list)
        payload = json.dumps(content).encode() if is_json else content
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if is_json else "text/html")
        length = {"Content-Length": len(payload)} if isinstance(payload, bytes) else {}
        for name, value in (length | (headers or {"Retry-After-Ms": 1})).items():
            self.send_header(name, str(value))
        self.end_headers()
        with contextlib.suppress(ConnectionError):  # the client has given up
            for chunk in [payload] if length else payload:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass
