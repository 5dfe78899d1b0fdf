"""Each test has a process of its own, in which ONNX Runtime never starts and no socket connects."""

import os
import subprocess
import sys

GUARD = """
import os, sys

class Watcher:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(3)

sys.meta_path.insert(0, Watcher())
sys.addaudithook(refuse)
"""


def printed(code):
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0", "HF_HUB_DISABLE_TELEMETRY": "0"}
    command = [sys.executable, "-c", GUARD + code]
    return subprocess.check_output(command, env=environment, text=True).strip()


def test_a_worker_that_imports_only_the_graph_switches_onnx_runtime_s_telemetry_off_first():
    assert printed("import isthmus._models.encoders.runtime") == "1"


def test_the_hub_client_s_telemetry_is_off_even_if_it_was_imported_first():
    code = "from huggingface_hub import constants; import isthmus._models.encoders\n"
    code += "print(constants.HF_HUB_DISABLE_TELEMETRY, os.environ['HF_HUB_DISABLE_TELEMETRY'])"
    assert printed(code) == "True 1"
