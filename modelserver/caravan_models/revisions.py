"""Tells which weights a name stands for."""

import hashlib
from pathlib import Path

from huggingface_hub import hf_hub_download

from .lifetime import UnavailableError


def resolve(name: str) -> tuple[str, str | None]:
    """Returns the repository and commit of REPOSITORY or REPOSITORY@REVISION on the hub. A folder has no commit."""
    if Path(name).is_dir():
        return name, None
    repository, at, revision = name.rpartition("@") if "@" in name else (name, "", "main")
    if at and not (repository and revision):
        raise UnavailableError(f"{name} is neither a folder nor of the form MODEL@REVISION")
    if Path(repository).is_dir():
        raise UnavailableError(f"{repository} is a folder, and only a model on Hugging Face has revisions")
    try:
        return repository, Path(hf_hub_download(repository, "config.json", revision=revision)).parent.name
    except (OSError, ValueError) as error:
        raise UnavailableError(f"cannot load {name}, which is no folder, from Hugging Face", error) from error


def digest_of(folder: str) -> str:
    digest = hashlib.sha256()
    for path in sorted(Path(folder).iterdir()):
        if path.suffix in (".safetensors", ".bin"):
            with path.open("rb") as weights:
                digest.update(hashlib.file_digest(weights, "sha256").digest())
    return digest.hexdigest()[:40]
