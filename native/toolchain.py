"""Compiles the core with zig's clang: one compiler on every system, and none to install."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

NATIVE = Path(__file__).parent
ZIG_CC = (sys.executable, "-m", "ziglang", "cc")
SOURCES = sorted((NATIVE / "src").rglob("*.c"))
FLAGS = (
    "-std=c17",
    "-O3",
    "-ffp-contract=off",  # a fused multiply-add would round differently from one machine to the next
    "-fno-math-errno",
    "-fvisibility=hidden",
    "-Wall",
    "-Wextra",
    "-Wshadow",
    "-Wdouble-promotion",
    f"-I{NATIVE / 'include'}",
    f"-I{NATIVE / 'src'}",
)


def compile_core(output: Path, *extra: str, compiler: Sequence[str] = (*ZIG_CC, "-mcpu=baseline")) -> None:
    subprocess.run([*compiler, *FLAGS, *extra, *SOURCES, "-o", output], check=True)


def declarations() -> str:
    """The public header as cffi reads it, so that each struct is written once."""
    command = [*ZIG_CC, "-E", "-P", "-DBR_CFFI", str(NATIVE / "include" / "bristle.h")]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


if __name__ == "__main__":
    compile_core(Path(sys.argv[1]), "-shared", *sys.argv[2:])
