"""What texts mean, as vectors from a sentence model that runs on this machine."""

import hashlib
import io
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.files import write
from seeklib.base.progress import Progress, part, silent, track
from seeklib.numerics.arrays import Array, best
from seeklib.parallel import share_out

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_MODEL_BYTES = 23_700_000
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
"""Where models keep their ONNX form, the smallest first."""
_TOKENIZER = "tokenizer.json"
_MOST_TOKENS = 128
_SAVE_EVERY = 10_000
TEXTS_PER_JOB = 250
FEWEST_JOBS = 8
"""With fewer, starting workers and sending them the model costs more than it saves."""
_COMPARED = 500


class SentenceModel:
    """A model with mean pooling, from a folder or by its name on Hugging Face.

    Only with `fetch` is it downloaded, and only if it is not on this machine yet; otherwise nothing is contacted.
    """

    def __init__(self, name: str | Path = DEFAULT_MODEL, fetch: bool = False) -> None:
        self.name = str(Path(name).resolve() if Path(name).is_dir() else name)
        files = _local_files(self.name)
        if not files and Path(name).is_dir():
            raise SeeklibError(f"{name} holds no sentence model: it needs {_TOKENIZER} and model.onnx.")
        if not files and not fetch:
            raise SeeklibError(
                f"The sentence model {name} is not on this machine.", advice="Use --meaning to fetch it."
            )
        self._files = files or _from_hub(self.name)

    @cached_property
    def _encoder(self) -> "_Encoder":
        network, tokenizer = (Path(file).read_bytes() for file in self._files)
        return _Encoder(self.name, hashlib.sha256(network).hexdigest()[:16], network, tokenizer)

    def checked(self) -> Self:
        """Itself, once it is seen to run."""
        self.embed(pd.Series([""]))
        return self

    def embed(self, texts: pd.Series, store: Path | None = None, progress: Progress = silent) -> Array:
        """A float16 vector of unit length for each text. The folder `store` keeps them, so that each is made once."""
        codes, keys = pd.factorize(pd.util.hash_pandas_object(texts, index=False).to_numpy())
        rows = np.unique(codes, return_index=True)[1]
        vectors = np.empty((len(keys), self._encoder.width), np.float16)
        folder = store and store / self._encoder.digest
        missing = np.ones(len(keys), bool)
        wanted = pd.Index(keys)
        for path in folder.glob("*.npz") if folder else ():
            with np.load(path) as stored:
                places = wanted.get_indexer(stored["keys"])
                vectors[places[places >= 0]] = stored["vectors"][places >= 0]
                missing[places[places >= 0]] = False
        new = np.flatnonzero(missing)
        if folder and len(new):
            folder.mkdir(parents=True, exist_ok=True)
        for start in range(0, len(new), _SAVE_EVERY):
            batch = new[start : start + _SAVE_EVERY]
            stretch = part(progress, start / len(new), (start + len(batch)) / len(new))
            vectors[batch] = self._read(texts.iloc[rows[batch]].tolist(), stretch)
            if folder and folder.is_dir():  # else it was deleted meanwhile, perhaps with these posts
                content = io.BytesIO()
                np.savez(content, keys=keys[batch], vectors=vectors[batch])
                write(content.getvalue(), folder / f"{keys[batch[0]]:016x}.npz")
        return vectors[codes]

    def _read(self, texts: list[str], progress: Progress) -> Array:
        step = "Reading for meaning"
        if len(texts) < FEWEST_JOBS * TEXTS_PER_JOB:
            return self._encoder.vectors(track(texts, progress, step))
        jobs = [(texts[start : start + TEXTS_PER_JOB],) for start in range(0, len(texts), TEXTS_PER_JOB)]
        # A copy leaves out the running session, which cannot be sent.
        return np.vstack(share_out(_Encoder.vectors, replace(self._encoder), jobs, progress, step))


@dataclass(frozen=True)
class _Encoder:
    """A model's content, so that a worker needs no file and downloads nothing. `digest` is that of the `network`."""

    name: str
    digest: str
    network: bytes
    tokenizer: bytes

    @cached_property
    def width(self) -> int:
        return len(self._vector(""))

    def vectors(self, texts: Iterable[str]) -> Array:
        """One text at a time: an 8-bit model scales a batch as a whole, so a vector would depend on its neighbours."""
        return np.array([self._vector(text) for text in texts], np.float16)

    @cached_property
    def _vector(self) -> Callable[[str], Array]:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the runtime starts
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one text is too little to share among threads
        try:
            session = onnxruntime.InferenceSession(self.network, options, ["CPUExecutionProvider"])
            tokenizer = tokenizers.Tokenizer.from_str(self.tokenizer.decode()).compile()
        except Exception as error:  # the runtime's errors have no other common base
            raise SeeklibError(f"The sentence model {self.name} cannot be read: {error}") from error
        truncation = tokenizers.Truncation(_MOST_TOKENS)
        names = [tensor.name for tensor in session.get_inputs()]

        def vector(text: str) -> Array:
            ids = np.array([tokenizer.encode(text, padding=None, truncation=truncation).ids], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            mean = session.run(None, {name: inputs[name] for name in names})[0][0].mean(axis=0)
            return mean / np.linalg.norm(mean)

        return vector


class VectorIndex:
    """Finds the nearest among the first so many `vectors`: roughly by their signs, then exactly among the best."""

    def __init__(self, vectors: Array) -> None:
        self.vectors = vectors
        self._centre = (vectors[:_COMPARED].sum(axis=0, dtype=np.float32) / _COMPARED).astype(vectors.dtype)
        self._signs = self._packed(vectors)

    def _packed(self, vectors: Array) -> Array:
        """The signs as bits, with a row for each 64 dimensions."""
        signs = np.packbits(vectors > self._centre, axis=1)
        return np.pad(signs, [(0, 0), (0, -signs.shape[1] % 8)]).view(np.uint64).T.copy()

    def nearest(self, vector: Array, among: int, count: int) -> tuple[Array, Array]:
        """The rows of the `count` nearest of the first `among` vectors, and their cosines."""
        differences = np.zeros(among, np.int16)
        for signs, own in zip(self._signs, self._packed(vector[None]), strict=True):
            differences += np.bitwise_count(signs[:among] ^ own)
        rows = best(-differences, _COMPARED)
        cosines = self.vectors[rows].astype(np.float32) @ vector.astype(np.float32)
        kept = best(cosines, count)
        return rows[kept], cosines[kept]


def is_here(name: str) -> bool:
    """Whether the model is on this machine. Nothing is contacted."""
    return _local_files(name) is not None


def download_size(name: str = DEFAULT_MODEL) -> int:
    """The bytes that fetching the model would take, or 0 if it is here. Asks Hugging Face, but not for the default."""
    if is_here(name):
        return 0
    if name == DEFAULT_MODEL:
        return DEFAULT_MODEL_BYTES
    return sum(file.file_size for file in _from_hub(name, dry_run=True))


def _local_files(name: str) -> tuple[str, str] | None:
    if not Path(name).is_dir():
        try:
            return _from_hub(name, local_files_only=True)
        except SeeklibError:
            return None
    networks = [path for file in _NETWORKS if (path := Path(name, file)).is_file()]
    if networks and Path(name, _TOKENIZER).is_file():
        return str(networks[0]), str(Path(name, _TOKENIZER))
    return None


def _from_hub(name: str, **options: Any) -> tuple[Any, Any]:
    """What `hf_hub_download` gives for the model's network and for its tokenizer."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read once, on import
    from huggingface_hub import errors, hf_hub_download

    for network in _NETWORKS:
        try:
            return hf_hub_download(name, network, **options), hf_hub_download(name, _TOKENIZER, **options)
        except (OSError, errors.HFValidationError, errors.DryRunError) as error:
            failure = error
    raise SeeklibError(
        f"The sentence model {name} is neither a folder nor to be had from Hugging Face in ONNX form. "
        "Check the name and the connection."
    ) from failure
