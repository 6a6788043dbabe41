"""The pretrained models: where they are kept, and fetching them on first use."""

from __future__ import annotations

import asyncio
import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from obie.drafts import scratch_folder
from obie.faults import Breakdown, Fault, ObieError
from obie.progress import Progress, silent

FOLDER_VARIABLE = "OBIE_MODELS"
PARSER = "en_core_web_sm"
PARSER_VERSION = "3.8.0"
DEFAULT_ENCODER = "sentence-transformers/all-mpnet-base-v2"
AUTOMATIC = "auto"  # the default one, unless the labels allow the small one
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SHALLOW_ENCODER, _SHALLOW_LAYERS = f"{SMALL_ENCODER}-lower", 2
# Its vocabulary is cased and in order of frequency, which is what restoring case needs. No weights are fetched.
CASED_VOCABULARY = "FacebookAI/roberta-base"
_CHECKSUMS = "checksums.json"


def models_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("obie", appauthor=False) / "models").expanduser()


def encoder_name(given: str | None) -> str:
    """A local folder is named by its absolute path, and so told from a name on the hub."""
    return str(Path(given).resolve()) if given and Path(given).is_dir() else given or AUTOMATIC


def fetch_all(encoder: str = DEFAULT_ENCODER, progress: Progress = silent) -> Path:
    """Fills the models folder so that a copy of it serves a machine with no network, and checks what it holds."""
    encoders = DEFAULT_ENCODER if encoder == AUTOMATIC else encoder, SMALL_ENCODER, SHALLOW_ENCODER
    folders = [_fetched_parser(progress), cased_vocabulary(progress).parent]
    for folder in (*folders, *(encoder_folder(name, progress) for name in encoders)):
        with loading(folder):
            pass
    return models_folder()


def parser_folder(progress: Progress = silent) -> Path:
    installed = find_spec(PARSER)
    if installed and installed.origin:
        folder = Path(installed.origin).with_name(f"{PARSER}-{PARSER_VERSION}")
        if folder.is_dir():
            return folder
    return _fetched_parser(progress)


def cased_vocabulary(progress: Progress = silent) -> Path:
    def fill(folder: Path, scratch: Path) -> None:
        shutil.move(_download(CASED_VOCABULARY, "tokenizer.json", scratch, progress), folder)

    return kept("cased-vocabulary", fill) / "tokenizer.json"


def encoder_folder(name: str, progress: Progress = silent) -> Path:
    """The quantised graph and the tokenizer of a model on the Hugging Face hub or in a local folder."""
    from obie.language.graph import GRAPH_VERSION, read_checkpoint, write_graph, write_lower_layers

    if Path(name).is_absolute() and Path(name, "encoder.onnx").is_file():  # It was fine-tuned.
        return Path(name)

    whole = encoder_folder(SMALL_ENCODER, progress) if name == SHALLOW_ENCODER else None

    def fill(folder: Path, scratch: Path) -> None:
        if whole:
            with loading(whole):
                write_lower_layers(whole / "encoder.onnx", _SHALLOW_LAYERS, folder / "encoder.onnx")
            shutil.copy(whole / "tokenizer.json", folder)
            return
        config, tokenizer, weights = checkpoint_files(name, scratch, progress)
        progress("Quantising the encoder", 0, 1)
        write_graph(read_checkpoint(config, weights), folder / "encoder.onnx")
        shutil.copy(tokenizer, folder / "tokenizer.json")
        progress("Quantising the encoder", 1, 1)

    return kept(f"{'--'.join(Path(name.replace(':', '')).parts).strip('/-')}-v{GRAPH_VERSION}", fill)


def checkpoint_files(name: str, scratch: Path, progress: Progress) -> list[Path]:
    """A model's configuration, tokenizer and weights. Those of the hub are fetched into `scratch`."""
    files = "config.json", "tokenizer.json", "model.safetensors"
    try:
        return [
            Path(name, file) if Path(name).is_absolute() else _download(name, file, scratch, progress) for file in files
        ]
    except Exception as error:
        raise _unfetched(name, error) from error


def kept(name: str, fill: Callable[[Path, Path], None]) -> Path:
    """A model's folder appears whole or not at all, so one that exists needs no network."""
    folder = models_folder() / name
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / ".lock"), scratch_folder(folder.parent) as scratch:
            if not folder.is_dir():
                (new := scratch / name).mkdir()
                fill(new, scratch)
                files = sorted(filter(Path.is_file, new.rglob("*")))
                (new / _CHECKSUMS).write_text(json.dumps({f.relative_to(new).as_posix(): _checksum(f) for f in files}))
                new.rename(folder)
    except ObieError:
        raise
    except Exception as error:  # The hub's client and rattler each raise many unrelated classes.
        raise _unfetched(str(folder), error) from error
    return folder


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Around the reading of a model's files. A copy that was cut short, or a failing disk, may have damaged them."""
    try:
        _check(folder)
        yield
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # Each library raises classes of its own.
        fix = "Delete this folder, and it is fetched again. With no network, copy it again."
        raise Breakdown(Fault(str(folder), f"This model is damaged ({_cause(error)}). {fix}")) from error


@cache
def _check(folder: Path) -> None:
    """Damaged weights may well load, and would then give wrong results."""
    listed = folder / _CHECKSUMS  # An installed or fine-tuned model has none.
    for name, checksum in json.loads(listed.read_bytes()).items() if listed.exists() else ():
        if _checksum(folder / name) != checksum:
            raise ValueError(f"{name} is not as it was fetched")


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as content:
        while chunk := content.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def _cause(error: Exception) -> str:
    return (str(error).strip() or repr(error)).splitlines()[0][:300]


def _unfetched(name: str, error: Exception) -> Breakdown:
    fix = (
        "Try again. With no network, run `obie models fetch` on another machine, copy the folder that it names, "
        f"and set {FOLDER_VARIABLE} to the copy."
    )
    return Breakdown(Fault(name, f"This model is missing and could not be fetched ({_cause(error)}). {fix}"))


def _fetched_parser(progress: Progress) -> Path:
    async def download(scratch: Path) -> None:
        from rattler import Gateway
        from rattler.networking import Client
        from rattler.package_streaming import download_and_extract

        wanted = f"spacy-model-{PARSER} =={PARSER_VERSION}"
        found = await Gateway(cache_dir=scratch / "index").query(["conda-forge"], ["noarch"], [wanted], recursive=False)
        record = max((record for source in found for record in source), key=lambda record: record.build_number)
        await download_and_extract(Client(), record.url, scratch / "package", record.sha256)

    def fill(folder: Path, scratch: Path) -> None:
        from concurrent.futures import ThreadPoolExecutor

        progress("Fetching the parser", 0, 1)
        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already runs an event loop.
            thread.submit(asyncio.run, download(scratch)).result()
        for part in (scratch / "package" / "site-packages" / PARSER / folder.name).iterdir():
            shutil.move(part, folder)
        progress("Fetching the parser", 1, 1)

    return kept(f"{PARSER}-{PARSER_VERSION}", fill)


def _download(repository: str, file: str, scratch: Path, progress: Progress) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += int(n or 0)
            progress(f"Fetching {repository}/{file}", int(self.n), int(self.total or 0) or None)

    return Path(hf_hub_download(repository, file, local_dir=scratch / "hub", tqdm_class=Reporter))
