"""The program for aarch64, under qemu, writes the same bytes as this machine's."""

from check_compilers import tournaments
from harness import TOP, Spar


class Emulated(Spar):
    def command(self, *arguments):
        return ["qemu-aarch64", str(TOP / "build-ports/aarch64/spar"), *map(str, arguments)]


def test_every_game_gives_the_same_rows(tmp_path):
    ours, theirs = Spar(tmp_path), Emulated(tmp_path)
    for number, config in enumerate(tournaments(ours)):
        here = ours.run(config, out=f"ours{number}") / "matches.csv"
        there = theirs.run(config, out=f"theirs{number}") / "matches.csv"
        assert here.read_bytes() == there.read_bytes()


def test_a_training_gives_the_same_network(tmp_path):
    for name, spar in (("ours", Spar(tmp_path)), ("theirs", Emulated(tmp_path))):
        spar("train", "pig", "--steps", 10000, "--out", name)
    here, there = (tmp_path / name / "net.safetensors" for name in ("ours", "theirs"))
    assert here.read_bytes() == there.read_bytes()
