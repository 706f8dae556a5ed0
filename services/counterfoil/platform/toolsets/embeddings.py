"""Sentence embeddings, from an ONNX model on the CPU. It needs the `embeddings` extra."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

from counterfoil.connectors.toolsets.toolset import RemoteTool
from counterfoil.platform.toolsets.selection import title_of

FILES = "onnx/model_quantized.onnx", "tokenizer.json"
MAX_TOKENS = 64
Vectors = NDArray[np.float32]


class Embedder:
    def __init__(self, model: str | Path) -> None:
        """`model` is a folder, or a name on the Hugging Face Hub."""
        weights, vocabulary = (model / n if isinstance(model, Path) else hf_hub_download(model, n) for n in FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()

    def of_tools(self, toolset: str, tools: Iterable[RemoteTool]) -> Vectors:
        return np.array([self.of_text(_sentence(toolset, tool)) for tool in tools])

    def of_text(self, text: str) -> Vectors:
        *tokens, end = self._tokenizer.encode(text).ids
        ids = np.array([[*tokens[: MAX_TOKENS - 1], end]], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)


def _sentence(toolset: str, tool: RemoteTool) -> str:
    title = title_of(tool)
    things = re.sub(r"\{[^}]*\}|/v?\d+\b|[/_-]", " ", tool.route.partition(" ")[2] or tool.name)
    return f"{toolset}: {title} ({' '.join(things.split())}). {tool.description.removeprefix(title)[:160]}"
