"""Writes results as JUnit XML, which CI services show."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple
from xml.etree import ElementTree

_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class Result(NamedTuple):
    """The first line of `text` is the message of a verdict other than "passed"."""

    group: str
    name: str
    seconds: float = 0
    verdict: Literal["passed", "failure", "error", "skipped"] = "passed"
    text: str = ""


def to_xml(suite_name: str, results: Sequence[Result]) -> bytes:
    def add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {name: _legal(str(value)) for name, value in attributes.items()})

    verdicts = [result.verdict for result in results]
    counts = {
        "failures": verdicts.count("failure"),
        "errors": verdicts.count("error"),
        "skipped": verdicts.count("skipped"),
    }
    root = ElementTree.Element("testsuites")
    seconds = sum(result.seconds for result in results)
    suite = add(root, "testsuite", name=suite_name, tests=len(results), **counts, time=f"{seconds:.3f}")
    for result in results:
        test = add(suite, "testcase", classname=result.group, name=result.name, time=f"{result.seconds:.3f}")
        if result.verdict != "passed":
            add(test, result.verdict, message=result.text.partition("\n")[0]).text = _legal(result.text)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
