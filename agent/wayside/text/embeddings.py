"""Sentence embeddings from an ONNX model, and getting the model."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wayside.errors import WaysideError

TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
# The revision of each model that we vouch for, and the SHA-256 of its files.
PINNED = {
    "Xenova/all-MiniLM-L6-v2": (
        "751bff37182d3f1213fa05d7196b954e230abad9",
        {
            TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
            NETWORKS[0]: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        },
    )
}

MAX_TOKENS = 128
MAX_CHARACTERS = 8 * MAX_TOKENS
MULTILINGUAL_VOCABULARY = 100_000
# Letters to a token. A one-language model spells other languages out in scraps.
FOREIGN, NATIVE = 2.7, 3.5


def cached(model: str) -> Path | None:
    """The model's folder, if it is whole and on this machine. Makes no request."""
    folder = Path(model).expanduser()
    if model and folder.is_dir():
        return folder if _network(folder) and (folder / TOKENIZER).is_file() else None
    from huggingface_hub import try_to_load_from_cache

    revision, checksums = PINNED.get(model, (None, {}))
    try:
        found = try_to_load_from_cache(model, TOKENIZER, revision=revision)
    except ValueError:  # not a name that the hub could have
        return None
    if not isinstance(found, str):
        return None
    folder = Path(found).parent
    sound = all(_checksum(folder / name) == checksum for name, checksum in checksums.items())
    return folder if sound and _network(folder) else None


def fetch(model: str) -> Path:
    """The model's folder, downloaded if need be."""
    if folder := cached(model):
        return folder
    if Path(model).expanduser().is_dir():
        raise WaysideError(f"The folder {model} must hold {TOKENIZER} and one of {', '.join(NETWORKS)}.")
    try:
        _download(model)
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise WaysideError(f"Could not download the model {model}: {reason}") from error
    if folder := cached(model):
        return folder
    raise WaysideError(f"The download of {model} does not match its checksum, so it is not used.")


def _download(model: str) -> None:
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    constants.HF_HUB_DISABLE_TELEMETRY = True
    revision, checksums = PINNED.get(model, (None, {}))

    def get(name: str) -> None:
        path = Path(hf_hub_download(model, name, revision=revision, token=False))
        if name in checksums and _checksum(path) != checksums[name]:
            hf_hub_download(model, name, revision=revision, token=False, force_download=True)

    get(TOKENIZER)
    for name in NETWORKS:
        try:
            return get(name)
        except RemoteEntryNotFoundError:
            continue
    raise FileNotFoundError("it has no ONNX file")


def _network(folder: Path) -> Path | None:
    return next((folder / name for name in NETWORKS if (folder / name).is_file()), None)


def _checksum(path: Path | None) -> str:
    if not path or not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Embedder:
    """A loaded model. `name` tells its embeddings from another model's."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # the arena never gives memory back
        options.log_severity_level = 4
        self.folder = folder
        network = _network(folder)
        try:
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(str(network), options, ["CPUExecutionProvider"])
            self._inputs = [tensor.name for tensor in self._session.get_inputs()]
            self.width = len(self._embed("a"))
        except Exception as error:  # neither library has a base class for its errors
            raise WaysideError(f"Could not load the model in {folder}: {error}") from error
        self.name = _checksum(network)[:16]

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit row for each text."""
        # One at a time: a quantized model scales by the whole batch, so a text would depend on its company.
        return np.array([self._embed(text) for text in texts], np.float32).reshape(len(texts), self.width)

    def fluency(self, text: str) -> float:
        """How well the model knows the text's language, from 0 to 1."""
        if self._tokenizer.get_vocab_size() >= MULTILINGUAL_VOCABULARY:
            return 1.0
        letters = "".join(c if c.isalpha() else " " for c in text[:MAX_CHARACTERS])
        tokens = self._tokenizer.tokenize(letters, add_special_tokens=False)
        known = sum(len(token.lstrip("#Ġ▁")) for token in tokens if "unk" not in token.lower()[1:4])
        return float(np.interp(known / max(len(tokens), 1), (FOREIGN, NATIVE), (0, 1)))

    def _embed(self, text: str) -> NDArray[np.float32]:
        ids = list(self._tokenizer.encode(text[:MAX_CHARACTERS]).ids) or [0]
        if len(ids) > MAX_TOKENS:
            ids = [*ids[: MAX_TOKENS - 1], ids[-1]]  # the last one marks the end
        row = np.array([ids], np.int64)
        given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        pooled: NDArray[np.float32] = output.mean(axis=0) if output.ndim == 2 else output
        return pooled / max(float(np.linalg.norm(pooled)), 1e-9)
