"""Compile the kernels: every .pyx once, and those that use vectors once more per instruction set."""

import os
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError, LinkError

SOURCE = Path("src")
GENERATED = Path("build", "cython")
HEADERS = [str(path) for path in SOURCE.rglob("*.h")]

# Variant: (GCC and Clang flags, MSVC flags). plsi.runtime.kernels picks one at import.
X86_VARIANTS = {
    "avx2": (["-mavx2", "-mfma", "-mprfchw"], ["/arch:AVX2"]),
    "avx512": (
        ["-mavx512f", "-mavx512dq", "-mavx512vl", "-mavx512bw", "-mfma", "-mprfchw"],
        ["/arch:AVX512"],
    ),
}
VARIANTS = X86_VARIANTS if sysconfig.get_platform().endswith(("x86_64", "amd64")) else {}

# Homebrew's libomp is keg-only: it is on no search path. These are its homes on Apple silicon and on Intel.
HOMEBREW = [os.environ.get("HOMEBREW_PREFIX", "/opt/homebrew"), "/usr/local"]
OPENMP_PROBE = "#include <omp.h>\nint main(void) { return _OPENMP + omp_get_max_threads() < 0; }\n"


def openmp_candidates() -> Iterator[tuple[list[str], list[str]]]:
    """(compile flags, link flags), in the order to try. All but the first are for Apple's Clang."""
    yield ["-fopenmp"], ["-fopenmp"]
    yield ["-Xpreprocessor", "-fopenmp"], ["-lomp"]
    for keg in (Path(prefix, "opt", "libomp") for prefix in HOMEBREW):
        if keg.is_dir():
            link_flags = [f"-L{keg / 'lib'}", f"-Wl,-rpath,{keg / 'lib'}", "-lomp"]
            yield ["-Xpreprocessor", "-fopenmp", f"-I{keg / 'include'}"], link_flags


def extensions() -> list[Extension]:
    modules = []
    for path in sorted(SOURCE.rglob("*.pyx")):
        name = ".".join(path.relative_to(SOURCE).with_suffix("").parts)
        modules.append((name, path))
        if "plsi._simd cimport" in path.read_text(encoding="utf-8"):
            for variant in VARIANTS:
                stub = GENERATED / f"{path.stem}_{variant}.pyx"
                if not stub.exists():
                    stub.parent.mkdir(parents=True, exist_ok=True)
                    stub.write_text(f'include "{path.relative_to(SOURCE).as_posix()}"\n')
                modules.append((f"{name}_{variant}", stub))
    return [
        Extension(name, [str(path)], include_dirs=[str(SOURCE / "plsi")], depends=HEADERS)
        for name, path in modules
    ]


class BuildKernels(build_ext):
    def finalize_options(self) -> None:
        # Translated here and not at import, so that an sdist holds the .pyx files and no C.
        self.distribution.ext_modules = cythonize(
            extensions(),
            build_dir=str(GENERATED),
            include_path=[str(SOURCE)],
            compiler_directives={
                "language_level": 3,
                "boundscheck": False,
                "wraparound": False,
                "cdivision": True,
                "initializedcheck": False,
            },
        )
        super().finalize_options()
        self.parallel = self.parallel or min(os.cpu_count() or 1, 8)

    def build_extensions(self) -> None:
        msvc = self.compiler.compiler_type == "msvc"
        compile_flags, link_flags = (["/openmp"], []) if msvc else self.openmp_flags()
        level = ["-O1", "-g"] if self.debug else ["-O3", "-g0"]
        common = ["/O2"] if msvc else [*level, "-fno-math-errno", "-fno-wrapv"]
        for extension in self.extensions:
            variant = VARIANTS.get(extension.name.rpartition("_")[2], ([], []))
            extension.extra_compile_args = [*common, *compile_flags, *variant[msvc]]
            extension.extra_link_args = link_flags
        super().build_extensions()

    def openmp_flags(self) -> tuple[list[str], list[str]]:
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text(OPENMP_PROBE)
            for compile_flags, link_flags in openmp_candidates():
                try:
                    objects = self.compiler.compile([str(probe)], folder, extra_postargs=compile_flags)
                    self.compiler.link_executable(objects, "probe", folder, extra_postargs=link_flags)
                except (CompileError, LinkError):
                    continue
                return compile_flags, link_flags
        if os.environ.get("PLSI_REQUIRE_OPENMP"):
            raise CompileError("PLSI_REQUIRE_OPENMP is set, but this compiler has no OpenMP")
        # pip hides this, so plsi.runtime.threads says it again.
        self.warn("this compiler has no OpenMP: plsi will run on one thread")
        return [], []


if __name__ == "__main__":
    setup(
        # BuildKernels lists the real modules; one entry here marks the wheel as platform-specific.
        ext_modules=[Extension("plsi._cpu", [str(SOURCE / "plsi" / "_cpu.pyx")])],
        cmdclass={"build_ext": BuildKernels},
    )
