"""The public interface as data: the names that Python and the command line offer, and those that the docs show."""

import dataclasses
import inspect
import re

import typer

import infinite_world
from infinite_world_cli.main import cli


def parameters(function):
    """Return the parameters that a call may give by place, in order, and then those that it may give by name."""
    found = inspect.signature(function).parameters.values()
    by_place = [each.name for each in found if each.kind is each.POSITIONAL_OR_KEYWORD]
    return {"by_place": by_place, "by_name": [each.name for each in found if each.kind is each.KEYWORD_ONLY]}


def members(kind):
    fields = [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    return sorted(name for name in {*fields, *vars(kind), *getattr(kind, "model_fields", ())} if name[0] != "_")


def calls():
    """Return the parameters and members of everything in `infinite_world.__all__`."""
    found = {}
    for name in infinite_world.__all__:
        value = getattr(infinite_world, name)
        is_error = inspect.isclass(value) and issubclass(value, Exception)
        found[name] = parameters(value) if not is_error else {"by_place": [], "by_name": []}
        found[name]["members"] = members(value) if inspect.isclass(value) else []
    return found


def flags():
    """Return each command's flags."""
    commands = typer.main.get_command(cli).commands
    return {
        name: sorted(flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-")
        for name, command in commands.items()
    }


def documented(root):
    """Return the part of the interface that the user docs of the checkout at `root` show as code."""
    pages = [root / "README.md", root / "dataset_card.md", root / "zsi/README.md", *root.glob("docs/*.md")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages if page.name != "architecture.md")
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))
    words = {word.lstrip("-").replace("-", "_") for word in re.findall(r"[\w-]+", code)}
    shown = calls()
    for name, call in shown.items():
        call["by_name"] = [each for each in call["by_place"] + call["by_name"] if each in words]
        call["by_place"] = call["by_place"][:3] if name in words else []  # no example gives more by place
        call["members"] = [each for each in call["members"] if each in words]
    written = set(re.findall(r"--[\w-]+", code))
    return {"calls": shown, "flags": {name: sorted(written.intersection(its)) for name, its in flags().items()}}
