"""What programs and scripts can rely on, as plain data. It runs on the release's code and on today's."""

import inspect
import os
import runpy
from enum import Enum
from importlib import import_module
from operator import attrgetter
from unittest.mock import patch

from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver


def routes(resolver=None, prefix=""):
    for each in (resolver or get_resolver()).url_patterns:
        if isinstance(each, URLResolver):
            yield from routes(each, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def commands():
    """Each of Verbatim's own commands, with its flags and the ones among them that are required."""
    found = {}
    for name, app in get_commands().items():
        if app.startswith("recruiter"):
            actions = load_command_class(app, name).create_parser("manage.py", name)._actions
            found[name] = {
                "flags": [flag for action in actions for flag in action.option_strings],
                "positional": [str(action.nargs) for action in actions if not action.option_strings],
                "required": [a.option_strings[0] for a in actions if a.required and a.option_strings],
            }
    return found


def variables():
    """The environment variables that loading the settings reads."""
    with patch.object(os.environ, "get", wraps=os.environ.get) as get:
        runpy.run_path(import_module("recruiter.settings").__file__)
    names = {call.args[0] for call in get.call_args_list}
    return sorted(name for name in names if name.startswith(("VERBATIM_", "OPENAI_", "CELERY_", "DATABASE_")))


def tasks():
    return sorted(name for name in import_module("recruiter.worker").app.tasks if "celery." not in name)


def python_names(module_name):
    """The functions, classes, methods and enum members that a module defines, each with its parameters."""
    found = {}
    for name, value in vars(import_module(module_name)).items():
        if name.startswith("_") or getattr(value, "__module__", None) != module_name or not callable(value):
            continue
        found[name] = parameters(value)
        for member in vars(value) if inspect.isclass(value) else ():
            if not member.startswith("_"):
                found[f"{name}.{member}"] = parameters(getattr(value, member))
    return found


def find(module_name, name):
    """A name of `python_names`, wherever it is defined today."""
    return attrgetter(name)(import_module(module_name))


def parameters(value):
    """As in a signature: "name", "name=" with a default, and "*name" for one that is keyword-only."""
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Enum)):
        return []
    try:
        signature = inspect.signature(value)
    except ValueError:  # a class with a built-in constructor
        return []
    return [
        "*" * (each.kind is each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in signature.parameters.values()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def json_keys(value, prefix=""):
    """Every key by its path, such as "facts.boxes.page"."""
    if isinstance(value, list):
        return {key for item in value for key in json_keys(item, prefix)}
    if isinstance(value, dict):
        return {
            key
            for name, item in value.items()
            for key in {prefix + name, *json_keys(item, f"{prefix}{name}.")}
        }
    return set()
