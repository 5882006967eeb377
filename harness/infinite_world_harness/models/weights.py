"""A digest of its weights tells one checkpoint from another of the same name, with no request to either."""

import contextlib
import functools
import hashlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_MOST_STEPS = 4  # from a callable to its weights, as in a partial of a method of an object that has a pipeline


def digest_of_files(path: str) -> str | None:
    """Digest a served checkpoint if it lies on this machine. It may be huge, so 256 spots of each file are read."""
    digest = hashlib.sha256()
    with contextlib.suppress(OSError, ValueError):
        files = [Path(path)] if path.endswith(".gguf") else sorted(Path(path).glob("*.safetensors"))
        for each in files:
            with each.open("rb") as file:
                for spot in range(256):
                    file.seek(each.stat().st_size * spot // 256)
                    digest.update(file.read(4096))
        return digest.hexdigest() if files else None
    return None


def digest_of_modules(model: Any) -> str | None:
    """Digest the torch modules that a pipeline or a callable holds, unless it has none, or they are offloaded."""
    if (torch := sys.modules.get("torch")) is None:
        return None
    digest, modules = hashlib.sha256(), dict.fromkeys(_held(model, torch.nn.Module, _MOST_STEPS))
    with contextlib.suppress(AttributeError, RuntimeError, TypeError):
        for module in modules:
            for weights in module.state_dict().values():
                digest.update(weights.cpu().flatten().contiguous().view(torch.uint8).numpy())
        return digest.hexdigest() if modules else None
    return None


def _held(holder: Any, kind: type, steps: int) -> Iterator[Any]:
    """Yield the objects of a kind among a function's variables or an object's attributes, and among theirs."""
    if isinstance(holder, kind):
        yield holder
    elif steps and not (inspect.ismodule(holder) or inspect.isclass(holder)):
        parts = dict(getattr(holder, "__dict__", {}))
        if isinstance(holder, functools.partial):
            parts = {"function": holder.func, **holder.keywords, **{str(n): it for n, it in enumerate(holder.args)}}
        elif inspect.isroutine(holder):
            with contextlib.suppress(TypeError, ValueError):  # it is built in, or one of its variables is not set yet
                used = inspect.getclosurevars(holder)
                parts |= {"self": getattr(holder, "__self__", None), **used.globals, **used.nonlocals}
        for name in sorted(parts):
            yield from _held(parts[name], kind, steps - 1)
