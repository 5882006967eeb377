"""Fail if a test was skipped in every one of the given JUnit reports, unless it needs other people's images."""

import sys
from xml.etree import ElementTree

ALLOWED = "other people's images"

ran, skipped = set(), {}
for report in sys.argv[1:]:
    for case in ElementTree.parse(report).iter("testcase"):
        # A module that is skipped whole is reported under its own name, with no class name.
        name, skip = ".".join(filter(None, (case.get("classname"), case.get("name")))), case.find("skipped")
        if skip is None:
            ran |= {name, case.get("classname")}
        elif ALLOWED not in skip.get("message", ""):
            skipped[name] = skip.get("message")
sys.exit("\n".join(f"{name} never ran: {why}" for name, why in skipped.items() if name not in ran) or None)
