"""Finds what a browser would drop from the given style sheets without a word."""

import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tinycss2
from playwright.sync_api import sync_playwright

BARE = {"skip_comments": True, "skip_whitespace": True}


def claims(nodes: list[Any]) -> Iterator[tuple[int, str]]:
    """Each selector and declaration, with its line, as a question for CSS.supports."""
    seen = set()
    for node in nodes:
        if node.type == "error":
            yield node.source_line, f"syntax error ({node.message})"
        elif node.type == "declaration":
            twice = "repeated " if node.name in seen else ""
            seen.add(node.name)
            yield node.source_line, f"{twice}{node.name}:{tinycss2.serialize(node.value)}"
        else:
            if node.type == "qualified-rule":
                yield node.source_line, f"selectors {tinycss2.serialize(node.prelude)}"
            if node.content and getattr(node, "at_keyword", "") != "keyframes":
                yield from claims(tinycss2.parse_blocks_contents(node.content, **BARE))


SUPPORTED = """(claims) => claims.map((claim) => {
  if (!claim.startsWith("selectors ")) return CSS.supports(claim);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${claim.slice(10)} {}`);
  return sheet.cssRules.length === 1;
})"""


def main(paths: list[Path]) -> int:
    asked = [
        (f"{path}:{line}", claim)
        for path in paths
        for line, claim in claims(tinycss2.parse_stylesheet(path.read_text(), **BARE))
    ]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        answers = page.evaluate(SUPPORTED, [claim for _, claim in asked])
    defined = {claim.partition(":")[0] for _, claim in asked}
    faults = [
        f"{place}: {claim}"
        for (place, claim), is_supported in zip(asked, answers, strict=True)
        if not is_supported or not defined.issuperset(re.findall(r"var\((--[\w-]+)\)", claim))
    ]
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
