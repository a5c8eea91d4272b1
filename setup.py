"""Builds libreel with its own build system, and packs it into a wheel with the Python package."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext

root = Path(__file__).resolve().parent


class BuildLibreel(build_ext):
    def run(self):
        if not (root / "configure").exists():
            subprocess.check_call(["autoreconf", "--install"], cwd=root)
        with tempfile.TemporaryDirectory() as build:
            options = ["--disable-static", "--disable-dependency-tracking", "--without-check",
                       "--without-sdl2", "--with-formats", "--with-python"]
            subprocess.check_call([root / "configure", *options, f"PYTHON={sys.executable}"],
                                  cwd=build)
            subprocess.check_call(["make", f"-j{os.cpu_count()}", "wheel-package"], cwd=build)
            shutil.copytree(Path(build, "wheel"), self.build_lib, dirs_exist_ok=True)


class WithLibraries(Distribution):
    def has_ext_modules(self):
        return True


setup(
    version=re.search(r"AC_INIT\(\[libreel\], \[(.*)\]", (root / "configure.ac").read_text())[1],
    packages=[],
    distclass=WithLibraries,
    cmdclass={"build_ext": BuildLibreel},
    options={"build": {"build_base": "build-wheel"}},
)
