"""Every public function is a real one: named, documented, picklable, and true to its parameters."""

import ast
import functools
import inspect
import pickle
from pathlib import Path

import jedi

import tf1compat as tf
from tf1compat.api import tree
from tf1compat.declarations import declaration_of

PACKAGE = str(Path(tree.__file__).parent.parent)


def is_ours(function):
    body = inspect.unwrap(function)
    return inspect.isfunction(body) and body.__code__.co_filename.startswith(PACKAGE)


def public():
    """Each of our public functions and classes, with the module and name that define it."""
    for place in sorted(
        {place for names in tree.tables().names.values() for place in names.values()}
    ):
        value = tree.load(*place)
        is_class = isinstance(value, type) and value.__module__.startswith("tf1compat.")
        if is_class or is_ours(getattr(value, "func", value)):
            yield (*place, value)


def is_named(value):
    return getattr(value, "__name__", "<").isidentifier() and "<" not in value.__qualname__


def is_documented(value):
    if hasattr(value, "DESCRIPTOR"):  # Protobuf makes the classes of messages.
        return True
    return bool(value.__doc__) and not isinstance(value, functools.partial)


def pickles(value):
    try:
        return pickle.loads(pickle.dumps(value)) is value
    except (pickle.PicklingError, AttributeError):
        return False


@functools.cache
def definitions(file):
    nodes = ast.walk(ast.parse(Path(file).read_text("utf-8")))
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return {min(x.lineno for x in [node, *node.decorator_list]): node for node in functions}


def unread(function):
    """Parameters that the body never mentions. A name or a scope only labels the result."""
    code = inspect.unwrap(function).__code__
    node = definitions(code.co_filename).get(code.co_firstlineno)
    if node is None:
        return set()
    read = {x.id for statement in node.body for x in ast.walk(statement) if isinstance(x, ast.Name)}
    declared = declaration_of(function)
    refused = {refusal.parameter for refusal in declared.refusals}
    if "" in refused or "locals" in read:
        return set()
    parameters = {x.arg for x in ast.walk(node.args) if isinstance(x, ast.arg)}
    return parameters - read - refused - {*declared.ignored, "self", "cls", "name", "scope"}


def reads_its_parameters(value):
    function = value.__init__ if isinstance(value, type) else value
    return not is_ours(function) or not unread(function)


def shortfalls():
    tests = is_named, is_documented, pickles, reads_its_parameters
    return [
        (f"{x} {t.__name__}", name) for x, name, value in public() for t in tests if not t(value)
    ]


def test_public_functions_are_real_ones():
    assert shortfalls() == []


def test_a_function_is_the_same_under_all_its_names():
    assert tf.nn.tanh is tf.tanh is tf.math.tanh and tf.tanh.__name__ == "tanh"
    assert tf.einsum is tf.linalg.einsum is pickle.loads(pickle.dumps(tf.compat.v1.einsum))


def test_an_editor_completes_names():
    script = jedi.Script(
        "import tf1compat as tf\ntf.nn.re",
        project=jedi.Project(Path(PACKAGE).parent),
        environment=jedi.InterpreterEnvironment(),
    )
    assert {"relu", "relu6"} <= {completion.name for completion in script.complete()}
