"""Makes the edits of docs/architecture.md in the current folder, and writes its checks as check-N.py."""

import re
from pathlib import Path

page = Path("docs/architecture.md").read_text("utf-8")
edits = re.findall(r"^--- (\S+)\n([ -])(.*\n)((?:\+.*\n)+)", page, re.MULTILINE)
checks = re.findall(r"(?s)^```py\n(.*?)^```", page, re.MULTILINE)
assert (len(edits), len(checks)) == (page.count("\n--- "), 2)

for name, sign, line, added in edits:
    text = Path(name).read_text("utf-8")
    assert text.count(line) == 1, f"{name} no longer has the line: {line}"
    new = line * (sign == " ") + re.sub(r"(?m)^\+", "", added)
    Path(name).write_text(text.replace(line, new), "utf-8")
for number, check in enumerate(checks):
    Path(f"check-{number}.py").write_text(check, "utf-8")
