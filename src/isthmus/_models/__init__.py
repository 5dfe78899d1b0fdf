"""Encoders, lexicons, language models and translators. Only these make outgoing calls.

Importing this package switches off the telemetry of the libraries that it uses. That comes before
their import in every process, a worker on another machine included.
"""

import os
import sys

# ONNX Runtime reads this once, as it is imported; `disable_telemetry_events()` comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# This also stops the hub client from fetching a list of coding agents to name in its headers.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# With the torch extra, transformers would ask a service to convert the weights of an older model.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
if _constants := sys.modules.get("huggingface_hub.constants"):  # it has read the variable already
    vars(_constants)["HF_HUB_DISABLE_TELEMETRY"] = True
