"""This builds the kernels, the C files beside the modules, into one library. setup.cfg has all the other settings."""

import shutil
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Where the system has no C compiler, pip fetches Zig's for the time of the build.
HAS_A_COMPILER = shutil.which("cc") is not None
COMPILER = ["cc"] if HAS_A_COMPILER else [sys.executable, "-m", "ziglang", "cc"]
# Without fused multiplication, the arithmetic is the same on every processor, and so are the rows.
OPTIONS = ["-std=c11", "-O3", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fPIC", "-shared"]


def files(ending: str) -> list[Path]:
    """List the packages' files. In a clone each package lies in a folder, and in the metric's Space it does not."""
    return sorted(path for start in ("", "*/") for path in Path().glob(f"{start}infinite_world_*/**/*{ending}"))


class BuildKernels(build_ext):
    """The kernels are a plain shared library, so this calls the compiler without Python's headers and options."""

    def build_extension(self, ext: Extension) -> None:
        """Compile and link all the sources at once."""
        library, headers = Path(self.get_ext_fullpath(ext.name)), [f"-I{path.parent}" for path in files(".h")]
        library.parent.mkdir(parents=True, exist_ok=True)
        header_size = f"-DPYTHON_HEADER={object.__basicsize__}"
        self.spawn([*COMPILER, *OPTIONS, header_size, *headers, *ext.sources, "-lm", "-o", str(library)])


setup(
    ext_modules=[Extension("infinite_world_kernels", [path.as_posix() for path in files(".c")])],
    cmdclass={"build_ext": BuildKernels},
    setup_requires=[] if HAS_A_COMPILER else ["ziglang"],
)
