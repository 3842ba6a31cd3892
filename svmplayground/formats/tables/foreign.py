"""Files that people mistake for tables."""

import re

_SIGNATURES = {
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd": "a compressed file. Unpack it first",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx or CSV",
    rb"%PDF-|\x89PNG|\xff\xd8\xff": "a picture or a PDF, not a table",
    rb"""\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[""": "JSON, not a table. Save the data as CSV",
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML, not a table. Download the raw file",
    rb"svm_type ": "a LIBSVM model, not data",
    rb"version https://git-lfs": "a Git LFS pointer, not the data itself",
}


def describe_foreign(data: bytes) -> str | None:
    """What the data is and what to do about it, if it starts like something other than a table."""
    return next((text for signature, text in _SIGNATURES.items() if re.match(signature, data[:200])), None)
