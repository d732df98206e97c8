"""Lists the tests that JUnit files say were skipped, and why."""

import re
import sys
from xml.etree import ElementTree

skipped = [
    (case.get("name"), skip.get("message", ""))
    for path in sys.argv[1:]
    for case in ElementTree.parse(path).iter("testcase")
    for skip in case.iter("skipped")
]
print(f"Skipped: {len(skipped)}")
for name, message in skipped:
    # Go's message is all that the test logged, with the reason last.
    reason = [message, *re.findall(r"\.go:\d+: (.*)", message)][-1]
    print(f"  {name}: {reason}")
