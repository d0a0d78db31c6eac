"""Where the releases are frozen, and how their programs are built."""

import subprocess

from harness import BUILD, TOP

FROZEN = TOP / "tests/frozen"
HEADERS = TOP / "core/include"
INTERFACES = sorted(FROZEN.glob("interface*"))
RELEASES = sorted(FROZEN.glob("[0-9]*"))


def compile_c(headers, *arguments):
    command = ["cc", "-Werror=implicit-function-declaration", f"-I{headers}", *arguments]
    subprocess.run(command, check=True)


def build_plugin(interface, target, *flags):
    compile_c(interface, "-shared", "-fPIC", *flags, interface / "plugin.c", "-o", target)


def build_host(interface, target):
    sources = [interface / "host.c", interface / "plugin.c"]
    compile_c(interface, *sources, f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lspar", "-o", target)
