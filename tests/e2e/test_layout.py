"""What the source tree promises of itself."""

import re

from harness import TOP

ENGINE = ["core/*.[ch]", "core/include/spar/*", "tournaments/**/*", "notebooks/spar/*.py"]
# A command's example, as a string of its own in C or as a call in a docstring.
EXAMPLE = re.compile(r'^ *"spar [a-z]+ .*",$|`spar\.\w+\(.*\)`', re.MULTILINE)


def test_no_engine_code_names_a_game_but_as_an_example():
    games = [folder.name for folder in (TOP / "core/games").iterdir() if folder.is_dir()]
    name = re.compile(f"(?<![a-z])({'|'.join(games)})(?![a-z])", re.IGNORECASE)
    found = {}
    for pattern in ENGINE:
        files = [file for file in TOP.glob(pattern) if file.is_file()]
        assert files, pattern
        for file in files:
            if named := name.findall(EXAMPLE.sub("", file.read_text(encoding="utf-8"))):
                found[str(file.relative_to(TOP))] = named
    assert not found
