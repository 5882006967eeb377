"""The public interface as data: the signatures of `infinite_world.__all__`, and the flags of commands and scripts."""

import contextlib
import dataclasses
import inspect
import io
import re
import runpy
import sys
from unittest import mock

import typer

import infinite_world
from infinite_world_cli.main import cli

SCRIPTS = (
    "baselines.gan_cls",
    "baselines.attngan narrow",
    "baselines.attngan paper",
    "baselines.metanet",
    "baselines.proactive",
    "baselines.results",
    "baselines.caption_study",
    "benchmarks.exam",
)


def parameters(function):
    """Each parameter's name, kind and default, in order."""
    return [
        [name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for name, each in inspect.signature(function).parameters.items()
    ]


def members(kind):
    """The public fields, properties and methods that a class defines. A method has its parameters."""
    found = dict.fromkeys(each.name for each in dataclasses.fields(kind)) if dataclasses.is_dataclass(kind) else {}
    found |= {name: parameters(value) if inspect.isfunction(value) else None for name, value in vars(kind).items()}
    return {name: value for name, value in found.items() if not name.startswith("_")}


def signatures():
    found = {}
    for name in infinite_world.__all__:
        value = getattr(infinite_world, name)
        is_error = inspect.isclass(value) and issubclass(value, Exception)
        found[name] = {
            "parameters": [] if is_error else parameters(value),
            "members": members(value) if inspect.isclass(value) else {},
        }
    return found


def commands():
    """For each command, its arguments by place and its options by flag."""
    found = {}
    for name, command in typer.main.get_command(cli).commands.items():
        found[name] = {}
        for place, each in enumerate(command.params):
            key = each.opts[0] if each.param_type_name == "option" else f"argument {place}"
            repeats = bool(each.multiple or each.nargs == -1)
            found[name][key] = {"default": str(each.default), "required": each.required, "repeats": repeats}
    return found


def script_flags(line):
    """The flags that a `python -m` script lists in its help."""
    module, *arguments = line.split()
    with (
        mock.patch.object(sys, "argv", [module, *arguments, "--help"]),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        contextlib.suppress(SystemExit),
    ):
        runpy.run_module(module, run_name="__main__")
    return sorted(set(re.findall(r"--[a-z][\w-]*\w", printed.getvalue())))
