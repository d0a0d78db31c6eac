"""Where the releases are frozen, and how their programs are built."""

import re
import subprocess

from harness import BUILD, TOP

FROZEN = TOP / "tests/frozen"
HEADERS = TOP / "core/include"
INTERFACES = sorted(FROZEN.glob("interface*"), key=lambda path: (len(path.name), path.name))
RELEASES = sorted(FROZEN.glob("[0-9]*"))


def compile_c(headers, *arguments):
    command = ["cc", "-Werror=implicit-function-declaration", f"-I{headers}", *arguments]
    subprocess.run(command, check=True)


def exported(*arguments):
    listing = subprocess.run(["nm", "--defined-only", *arguments], capture_output=True, check=True)
    return set(re.findall(r" [A-Z] (\w+)", listing.stdout.decode()))


def build_plugin(interface, target, *flags):
    compile_c(interface, "-shared", "-fPIC", *flags, interface / "plugin.c", "-o", target)


def build_host(interface, target):
    sources = [TOP / "tests/e2e/saving_host.c", interface / "plugin.c"]
    compile_c(HEADERS, *sources, f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lspar", "-o", target)
