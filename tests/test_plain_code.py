"""An `if` is written as an `if`."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def is_truth_value(node):
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="bool" | "any" | "all")):
            return True
        case ast.BoolOp():
            return any(map(is_truth_value, node.values))
    return False


def disguised_ifs(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.BinOp(op=ast.Mult()) if is_truth_value(node.left) or is_truth_value(node.right):
                yield f"{node.lineno}: multiplied by a truth value"
            case ast.IfExp() if sum(isinstance(part, ast.IfExp) for part in ast.walk(node)) > 1:
                yield f"{node.lineno}: nested conditional expression"


def test_the_source_has_no_disguised_if():
    paths = [*(ROOT / "bot").rglob("*.py"), *(ROOT / "engine").rglob("*.py")]
    found = [f"{path}:{each}" for path in paths for each in disguised_ifs(path.read_text("utf-8"))]
    assert paths and found == []


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ('"s" * (count > 1)', 1),
        ("(not done) * [task]", 1),
        ('f"{name}" * bool(name)', 1),
        ("[task] * (ready and not done)", 1),
        ("a if b else c if d else e", 1),
        ("[task] * count", 0),
        ("days * (lots or 1)", 0),
        ("a if b else c", 0),
    ],
)
def test_what_counts_as_a_disguised_if(source, count):
    assert len(list(disguised_ifs(source))) == count
