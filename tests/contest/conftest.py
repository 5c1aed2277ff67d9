import os
import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Compile a C++ file, with no warning, and give the program's path."""
    if not shutil.which("g++") and not os.environ.get("STONEFIELD_NEEDS_COMPILER"):
        pytest.skip("needs g++")

    def compile_(source, *flags):
        program = tmp_path_factory.mktemp("bin") / "program"
        strict = ["-std=c++11", "-Wall", "-Wextra", "-Werror"]
        subprocess.run(["g++", *strict, *flags, "-o", program, source], check=True)
        return str(program)

    return compile_
