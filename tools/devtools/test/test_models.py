import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from toy import MODELS, ToyCase, store_models, write


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path[1:])
        content = self.server.files.get(self.path[1:])
        self.send_response(200 if content else 404)
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *_):
        pass


class Models(ToyCase):
    def setUp(self):
        super().setUp()
        self.server = HTTPServer(("127.0.0.1", 0), Repository)
        self.server.files, self.server.requests = dict(MODELS), []
        threading.Thread(target=self.server.serve_forever, args=(0.01,)).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.env["VMAF_MODEL_URL"] = f"http://127.0.0.1:{self.server.server_port}"
        self.env["VMAF_OFFLINE"] = ""

    def stored(self):
        files = [path for path in self.user_models.rglob("*") if path.is_file()]
        return {f"model/{path.relative_to(self.user_models)}": path.read_bytes() for path in files}

    def test_downloads_into_the_data_folder_with_subfolders(self):
        done = self.dev("models")
        self.assertEqual((done.returncode, done.stdout), (0, f"{self.user_models}\n"))
        self.assertEqual(self.stored(), MODELS)

    def test_downloads_only_what_is_missing(self):
        write(self.user_models / "one.json", MODELS["model/one.json"])
        self.dev("models")
        self.dev("models")
        self.assertEqual(self.server.requests, ["model/set/two.json"])

    def test_a_download_with_the_wrong_hash_is_discarded(self):
        self.server.files["model/one.json"] = b"<html>Please log in</html>"
        done = self.dev("models")
        self.assertEqual(done.returncode, 1)
        self.assertIn("model/one.json: the download has the wrong SHA-256", done.stderr)
        self.assertEqual(list(self.stored()), ["model/set/two.json"])

    def test_a_file_that_the_server_lacks_does_not_stop_the_rest(self):
        del self.server.files["model/one.json"]
        self.assertIn("404", self.dev("models").stderr)
        self.assertEqual(list(self.stored()), ["model/set/two.json"])

    def test_an_unreachable_server_is_tried_once_and_the_run_goes_on(self):
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            done = self.dev("run", "x", VMAF_MODEL_URL=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        self.assertEqual(done.stderr.count("carrying on"), 1)
        self.assertEqual(done.returncode, 7)

    def test_offline_forbids_the_download(self):
        done = self.dev("models", VMAF_OFFLINE="1")
        self.assertEqual((done.returncode, self.server.requests), (1, []))
        self.assertIn(str(self.user_models), done.stderr)

    def test_the_shared_folder_comes_first(self):
        store_models(self.home / "shared/models")
        self.assertEqual(self.dev("models").stdout, f"{self.home}/shared/models\n")
        self.assertEqual(self.server.requests, [])

    def test_a_full_folder_in_the_model_path_saves_the_download(self):
        store_models(self.home / "mine")
        done = self.dev("models", VMAF_MODEL_PATH="nowhere:mine")
        self.assertEqual((done.stdout, self.server.requests), (f"{self.home}/mine\n", []))

    def test_models_need_not_be_in_their_subfolders(self):
        write(self.user_models / "two.json", MODELS["model/set/two.json"])
        self.assertEqual(self.dev("models").returncode, 0)
        self.assertEqual(self.server.requests, ["model/one.json"])

    def test_an_edited_model_is_reported_and_kept(self):
        write(self.user_models / "one.json", "edited")
        self.assertIn("one.json is not the official file", self.dev("models").stderr)
        self.assertEqual(self.stored()["model/one.json"], b"edited")
