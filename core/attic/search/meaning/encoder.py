"""Runs the model: a text becomes a vector, and texts that mean the same lie close together."""

from __future__ import annotations

import os
import re
import threading
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from attic.search.meaning.model import TOKENIZER, WEIGHTS, ModelUnusable, read_checked

Vector = NDArray[np.float32]
DIMENSIONS = 384
_MOST_TOKENS = 256
"""What the model was trained on. A vector for each further passage found no more."""
_LONGEST_READ = 12_000
_LONGEST_TEXT = 3_000
_NOT_PROSE = re.compile(
    r"<!--.{0,2000}?-->|\]\([^)\s]{0,500}\)|https?://\S+|[^\w\s.,:;?!'/<\]-]+|[_<\]]|-{2,}",
    re.DOTALL,
)
_loading = threading.Lock()


def text_of(title: str, body: str) -> str:
    """Markup and addresses would use up the tokens."""
    prose = " ".join(_NOT_PROSE.sub(" ", body[:_LONGEST_READ]).split())
    return f"{title}. {prose}"[:_LONGEST_TEXT]


class Encoder:
    """Safe to share between threads, which run on while it works."""

    def __init__(self, folder: Path) -> None:
        # Unless it finds this as it is imported, onnxruntime reports to its maker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise ModelUnusable(
                f"The model's runtime does not load ({error}), so this search is by words."
            ) from error

        weights, words = (read_checked(folder / file.name, file) for file in (WEIGHTS, TOKENIZER))
        if not (weights and words):
            raise ModelUnusable(
                "The model's files are damaged, so this search is by words. Install it again."
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        del weights  # given as bytes, they would be kept for as long as the session
        self._session = onnxruntime.InferenceSession(
            folder / WEIGHTS.name, options, ["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_str(words.decode()).compile()
        self._truncation = Truncation(_MOST_TOKENS)

    def embed(self, text: str) -> Vector:
        """One at a time: in a batch, a quantised model's result depends on the other texts."""
        text = text.encode(errors="replace").decode()
        ids = np.array(
            [self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids], np.int64
        )
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        vector: Vector = mean / np.sqrt((mean * mean).sum())
        return vector


def load(folder: Path) -> Encoder:
    """Once for the process. Raises ModelUnusable."""
    with _loading:
        return _load(folder)


_load = lru_cache(maxsize=1)(Encoder)
unload = _load.cache_clear
