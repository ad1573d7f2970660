"""Look for regular expressions in the package whose time grows faster than their input.

python -m benchmarks patterns [MODULE_PREFIX]

Each pattern is run on long repetitions of pieces of the strings that it matches. One that is listed is a
fault unless its caller bounds the length of the input.
"""

import ast
import inspect
import pkgutil
import random
import re
import signal
import sys
import time
from functools import cache
from importlib import import_module
from re import _compiler, _parser

import plsi

TRIES, SHORT, LONG, PATIENCE = 400, 1_000, 16_000, 2
ALPHABET = "aZ1 \n\t.,-_\"'<>(){}[]/:=@é語"
SCANS = "search", "sub", "subn", "split", "findall", "finditer"


def patterns(module):
    """Each pattern that is a global or is written in a call, and whether it is tried at every position."""
    source = inspect.getsource(module)
    for name, value in vars(module).items():
        if re.search(rf"^{name}\b", source, re.MULTILINE):
            only_matches = f"{name}." in source and not any(f"{name}.{scan}" in source for scan in SCANS)
            values = value.values() if isinstance(value, dict) else value
            for one in values if isinstance(value, dict | list | tuple) else [value]:
                if isinstance(one, re.Pattern):
                    yield name, one, not (only_matches or one.pattern[:2] == ".*")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("re.") and node.args:
            try:
                text = eval(ast.unparse(node.args[0]), vars(module))
            except NameError:  # It is made of local values.
                continue
            if node.func.attr in (*SCANS, "match", "fullmatch"):
                yield f"line {node.lineno}", re.compile(text), node.func.attr in SCANS


@cache
def characters(operator, value):
    """Some that a class of characters matches."""
    matcher = _compiler.compile(_parser.SubPattern(_parser.State(), [(operator, value)]), re.UNICODE)
    own = [chr(item) for kind, item in value if kind.name == "LITERAL"] if operator.name == "IN" else []
    return matcher.findall(ALPHABET + "".join(own)) or "a"


def sample(tree):
    """Roughly, a string that the parsed pattern matches."""
    text = ""
    for operator, value in tree:
        if operator.name == "LITERAL":
            text += chr(value)
        elif operator.name in ("IN", "ANY", "NOT_LITERAL"):
            text += random.choice(characters(operator, tuple(value) if operator.name == "IN" else value))
        elif operator.name == "BRANCH":
            text += sample(random.choice(value[1]))
        elif operator.name.endswith("REPEAT"):
            text += "".join(sample(value[2]) for _ in range(min(value[0] + random.randrange(3), value[1])))
        elif operator.name in ("SUBPATTERN", "ATOMIC_GROUP"):
            text += sample(value[-1] if operator.name == "SUBPATTERN" else value)
    return text


def seconds(pattern, scans, text):
    text = text.encode() if isinstance(pattern.pattern, bytes) else text
    began = time.process_time()
    signal.alarm(PATIENCE)
    try:
        pattern.findall(text) if scans else pattern.fullmatch(text) or pattern.match(text)
    except KeyboardInterrupt:
        return float("inf")
    finally:
        signal.alarm(0)
    return time.process_time() - began


def slow_input(pattern, scans):
    """A beginning, and a piece whose repetition takes over four times as long as linear time would."""
    tree = _parser.parse(pattern.pattern, pattern.flags & ~re.UNICODE)
    for _ in range(TRIES):
        text = sample(tree) or "a"
        start = random.randrange(len(text))
        head = text[: random.choice([0, start])]
        piece = text[random.choice([0, start]) : random.randint(start + 1, len(text))]
        short = seconds(pattern, scans, head + piece * (SHORT // len(piece)) + "\0")
        if short > 2e-4:
            long = seconds(pattern, scans, head + piece * (LONG // len(piece)) + "\0")
            if long >= min(4 * short * LONG / SHORT, PATIENCE):
                return head, piece, f"{long:.2f} s"
    return None


if __name__ == "__main__":
    random.seed(0)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    prefix, n_patterns = "".join(sys.argv[1:]), 0
    for found in pkgutil.walk_packages(plsi.__path__, "plsi."):
        is_python = found.module_finder.find_spec(found.name).origin.endswith(".py")
        if is_python and found.name.startswith(prefix) and not found.name.endswith("__main__"):
            try:
                module = import_module(found.name)
            except ImportError:  # It needs an extra.
                continue
            for name, pattern, scans in patterns(module):
                n_patterns += 1
                if slow := slow_input(pattern, scans):
                    print(found.name, name, *map(repr, slow), flush=True)
    print(f"{n_patterns} patterns were tried")
