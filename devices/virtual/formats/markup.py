"""XML as devices write it."""

import re
from collections.abc import Mapping

from lxml import etree

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def element(tag: str, attributes: Mapping[str, object]) -> etree._Element:
    """Attributes that are None are left out. A character that XML cannot carry becomes a dot, as on Android."""
    node = etree.Element(tag)
    for name, value in attributes.items():
        if value is not None:
            node.set(name, str(value).lower() if isinstance(value, bool) else _NOT_XML.sub(".", str(value)))
    return node


def document(root: etree._Element, declaration: str) -> str:
    return f"{declaration}\n{etree.tostring(root, encoding='unicode', pretty_print=True)}"
