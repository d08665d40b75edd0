"""JUnit XML, which CI services show as test results."""

from collections.abc import Sequence
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from mlpaudit.render.escaping import visible

_ELEMENTS = {"failed": "failure", "error": "error", "undecided": "skipped", "skipped": "skipped"}


class JunitCase(NamedTuple):
    group: str
    name: str
    outcome: Literal["passed", "failed", "undecided", "error", "skipped"]
    message: str = ""


def junit_xml(suite: str, cases: Sequence[JunitCase]) -> str:
    elements = [_ELEMENTS.get(case.outcome) for case in cases]
    totals = {
        "name": suite,
        "tests": str(len(cases)),
        "failures": str(elements.count("failure")),
        "errors": str(elements.count("error")),
        "skipped": str(elements.count("skipped")),
    }
    root = ElementTree.Element("testsuites", totals)
    parent = ElementTree.SubElement(root, "testsuite", totals)
    for case, element in zip(cases, elements, strict=True):
        node = ElementTree.SubElement(
            parent, "testcase", classname=visible(f"{suite}.{case.group}"), name=visible(case.name)
        )
        message = visible(case.message)
        if element:
            ElementTree.SubElement(node, element, message=message.partition("\n")[0]).text = message
        elif message:
            ElementTree.SubElement(node, "system-out").text = message
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
