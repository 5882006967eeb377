"""This stand-in serves as much of the Hugging Face Hub as its real clients need, on 127.0.0.1."""

import base64
import contextlib
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

FENCE = Path(__file__).with_name("fence")
TOKEN = "hf_loopback"


@contextlib.contextmanager
def serving():
    """Run the stand-in for the length of a `with` block, and yield its server, which holds the repositories.

    `repos` maps "datasets/user/name" to its files, which a test may edit as an owner would. `commits` lists the paths
    that each commit changed. `interfere(method, path)` is called before each request, and may return a status with
    which to fail it. The account is a free one unless `is_paid` is set.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repos, server.private, server.blobs = {}, {}, {}
        server.revisions, server.commits, server.is_paid, server.interfere = {}, [], False, lambda *_: None
        server.commit_files = 100  # the most that one commit may change
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def commit_of(files):
    return hashlib.sha1(repr(sorted(files.items())).encode()).hexdigest()


def entry(name, content):
    oid = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
    lfs = {"lfs": {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}}
    return {"type": "file", "path": name, "size": len(content), "oid": oid} | (lfs if name.endswith(".parquet") else {})


def runs_a_server(files):
    return bool(re.search(rb"\nsdk: (?!static)", files.get("README.md", b"")))


class Handler(BaseHTTPRequestHandler):
    """The handler answers one request. Each `on_` method serves the route of that name in a repository."""

    def log_message(self, *_):
        pass

    def send(self, content, status=200, **headers):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def answer(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if status := hub.interfere(self.command, path):
            return self.send({"error": "Something went wrong"}, status)
        if self.command == "PUT":
            hub.blobs[path[1:]] = body
            return self.send({})
        if path == "/api/validate-yaml":
            return self.send({})
        if path == "/api/repos/create":
            if self.headers["Authorization"] != f"Bearer {TOKEN}":
                return self.send({"error": "Invalid credentials"}, 401)
            asked = json.loads(body)
            repo = f"{asked['type']}s/{asked['organization']}/{asked['name']}"
            if asked.get("sdk") in ("docker", "gradio") and not hub.is_paid:
                return self.send({"error": "A Space that runs a server needs a paid plan"}, 402)
            hub.repos.setdefault(repo, {})
            hub.private.setdefault(repo, bool(asked.get("private")) or asked.get("visibility") == "private")
            return self.send({"url": f"{hub.url}/{repo}"})
        route = re.fullmatch(r"(?:/api)?/(\w+/\w+/\w+)(?:\.git)?/?([\w-]*)(?:/([^/]+))?/?(.*)", path)
        if not route or route[1] not in hub.repos:
            return self.send({"error": "No such repository"}, 404, X_Error_Code="RepoNotFound")
        repo, action, revision, name = route.groups()
        hub.revisions[commit_of(hub.repos[repo])] = dict(hub.repos[repo])
        files = hub.revisions.get(revision, hub.repos[repo])
        return getattr(self, f"on_{action.replace('-', '_') or 'revision'}")(repo, files, name, body)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def on_revision(self, repo, files, *_):
        siblings = [{"rfilename": name} for name in files]
        about = {"id": repo.partition("/")[2], "sha": commit_of(files), "private": self.server.private[repo]}
        self.send(about | {"siblings": siblings})

    def on_tree(self, repo, files, folder, _):
        inside = {name: content for name, content in files.items() if name.startswith(folder and folder + "/")}
        if folder and not inside:
            return self.send({"error": "No such folder"}, 404, X_Error_Code="EntryNotFound")
        deep = "recursive=true" in self.path.lower()
        depth = folder.count("/") + bool(folder)
        folders = {"/".join(name.split("/")[: depth + 1]) for name in inside if name.count("/") > depth}
        listed = [entry(*each) for each in inside.items() if deep or each[0].count("/") == depth]
        self.send(listed + [{"type": "directory", "path": name, "oid": "0"} for name in folders])

    def on_paths_info(self, repo, files, _, body):
        self.send([entry(name, content) for name, content in files.items() if name in unquote(body.decode())])

    def on_resolve(self, repo, files, name, _):
        if name not in files:
            return self.send(
                {"error": "No such file"}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit_of(files)
            )
        content, span = files[name], re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        headers = {"ETag": f'"{hashlib.sha1(content).hexdigest()}"', "X_Repo_Commit": commit_of(files)}
        part = content[int(span[1]) : int(span[2] or len(content)) + 1] if span else content
        self.send(part, 206 if span else 200, **headers)

    def on_preupload(self, repo, files, _, body):
        modes = {
            it["path"]: "lfs" if it["path"].endswith(".parquet") else "regular" for it in json.loads(body)["files"]
        }
        self.send(
            {"files": [{"path": path, "uploadMode": mode, "shouldIgnore": False} for path, mode in modes.items()]}
        )

    def on_info(self, repo, files, _, body):  # info/lfs/objects/batch
        blobs = json.loads(body)["objects"]
        self.send(
            {"objects": [it | {"actions": {"upload": {"href": f"{self.server.url}/{it['oid']}"}}} for it in blobs]}
        )

    def on_commit(self, repo, files, _, body):
        (_, header), *changes = ((line["key"], line["value"]) for line in map(json.loads, body.splitlines()))
        if header.get("parentCommit", commit_of(files)) != commit_of(files):
            return self.send({"error": "A commit has happened since"}, 412)
        if len(changes) > self.server.commit_files:
            return self.send({"error": "Too many files in one commit"}, 413)
        before, files = files, dict(files)
        for kind, change in changes:
            if kind == "deletedFile":
                del files[change["path"]]
            else:
                is_blob = kind == "lfsFile"
                files[change["path"]] = (
                    self.server.blobs[change["oid"]] if is_blob else base64.b64decode(change["content"])
                )
        if runs_a_server(files) and not runs_a_server(before) and not self.server.is_paid:
            return self.send({"error": "A Space that runs a server needs a paid plan"}, 402)
        self.server.repos[repo] = files
        self.server.commits.append([change["path"] for _, change in changes])
        self.send({"commitUrl": f"{self.server.url}/{repo}/commit/{commit_of(files)}", "commitOid": commit_of(files)})
