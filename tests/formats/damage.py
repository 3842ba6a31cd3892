"""Seeded damage to a JSON document."""

import json
import random

_ODD_VALUES = [
    None,
    True,
    -1,
    0,
    2,
    0.5,
    10**400,
    1e308,
    float("nan"),
    "",
    "inf",
    "auto",
    [],
    [[]],
    [0, 0],
    {},
]


def damaged_copies(data, count):
    """Every field missing or replaced by every odd value, then `count` copies with damaged bytes."""
    for path in _paths(json.loads(data)):
        for value in [..., *_ODD_VALUES]:
            yield changed(data, path, value)
    rng = random.Random(0)
    for _ in range(count):
        at = rng.randrange(len(data))
        yield (
            data[:at]
            + rng.choice([b"", rng.randbytes(1), b"9", b"-"])
            + data[at + rng.choice([0, 1, 9, 10**6]) :]
        )


def changed(data, path, value):
    """The document with the value at this path replaced, or removed for `...`."""
    parent = document = json.loads(data)
    for key in path[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return json.dumps(document).encode()


def _paths(value, path=()):
    keys = value if isinstance(value, dict) else range(min(len(value), 1)) if isinstance(value, list) else ()
    for key in keys:
        yield (*path, key)
        yield from _paths(value[key], (*path, key))
