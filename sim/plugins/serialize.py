"""Games and bots packed for another process, which has this package but not the user's files."""

import io
import marshal
import sys
import threading
import zlib
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from sim.jit.translate.sources import remember, text_of
from sim.system.origins import is_library, is_library_file, is_shipped

PACKING = threading.Lock()


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> object:
        if isinstance(value, CodeType):  # cloudpickle would drop its file, which messages name.
            return code_from, (marshal.dumps(value), self.source_of(value))
        return super().reducer_override(value)

    def source_of(self, code: CodeType) -> str:
        """Give the text of a user's code, which the translator needs. Each file is sent once."""
        return "" if is_library_file(code.co_filename) else text_of(code) or ""


def code_from(marshalled: bytes, source: str) -> CodeType:
    code: CodeType = marshal.loads(marshalled)
    remember(code.co_filename, source)
    return code


def serialize(contents: object) -> bytes:
    """Pack a value for another process. A user's modules go whole, and all others by name."""
    with PACKING:
        known = cloudpickle.list_registry_pickle_by_value()
        theirs = [m for n, m in sys.modules.copy().items() if n not in known and is_theirs(n, m)]
        for module in theirs:
            cloudpickle.register_pickle_by_value(module)
        try:
            Packer(file := io.BytesIO()).dump(contents)
            return zlib.compress(file.getvalue(), 1)
        finally:
            for module in theirs:
                cloudpickle.unregister_pickle_by_value(module)


def deserialize(payload: bytes) -> Any:
    return cloudpickle.loads(zlib.decompress(payload))


def is_theirs(name: str, module: object) -> bool:
    if type(module) is not ModuleType or module.__name__ != name:
        return False
    is_python = str(vars(module).get("__file__")).endswith(".py")
    return is_python and not is_library(module) and not is_shipped(module)
