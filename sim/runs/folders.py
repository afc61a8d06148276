"""What the folders and files of results are called."""

import hashlib
import json
import re
from pathlib import Path


def digest_of(identity: object) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()


def usual_folder(name: str, identity: object) -> Path:
    return Path("results", f"{name[:100]}-{digest_of(identity)[:8]}")


def file_name(text: str, longest: int = 60) -> str:
    """Its words, in any script, joined by hyphens."""
    return "-".join(re.findall(r"[^\W_]+", text.casefold()))[:longest] or "untitled"
