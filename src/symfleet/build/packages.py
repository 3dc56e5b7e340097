"""Configures a package once, and compiles it for each variant."""

from pathlib import Path

from symfleet.build.log import Log
from symfleet.build.plan import CompiledTree, ConfiguredTree
from symfleet.build.sources import fetched_archive, unpack
from symfleet.build.workshop import COMPILERS, workshop
from symfleet.errors import SymfleetError

_CMAKE_FOLDER = "_build"
_MAKE = {
    "autotools": ("make",),
    "cmake": ("make", "-C", _CMAKE_FOLDER),
    # Plain makefiles often assign CC themselves, and only the command line overrides that.
    "make": ("make", *(f"{variable}={name}" for variable, name in COMPILERS.items())),
}


def configure(tree: ConfiguredTree, log: Log) -> None:
    package = tree.package
    with workshop(package, tree.variant, tree.folder, log) as shop:
        unpack(fetched_archive(tree.fetched) if tree.fetched else Path(str(package.source)), shop.tree, log)
        if package.system == "cmake":
            settings = ("--fresh", "-G", "Unix Makefiles", "-DBUILD_SHARED_LIBS=OFF", *package.configure)
            # CMake 4 otherwise refuses a project that asks for an old version.
            settings = ("-DCMAKE_POLICY_VERSION_MINIMUM=3.5", *settings)
            shop.run(["cmake", "-S", ".", "-B", _CMAKE_FOLDER, *settings])
        elif package.system == "autotools":
            if not (shop.tree / "configure").exists():
                shop.run(["autoreconf", "--install"])
            shop.run(["sh", "./configure", "--disable-shared", *package.configure])
        if not tree.fetched:
            # Objects left by the user's own build would pass as up to date, without instrumentation.
            log.succeeds([*_MAKE[package.system], "clean"], shop.tree, shop.environment)
        if package.generate:
            shop.run([*_MAKE[package.system], *package.generate])


def compile_variant(tree: CompiledTree, jobs: int, log: Log) -> None:
    package = tree.package
    with workshop(package, tree.variant, tree.folder, log) as shop:
        shop.take_copy(tree.base.folder)
        for patch in tree.patches:
            shop.run(["patch", "-p1", "--batch", "--forward", "--input", patch])
        shop.run([*_MAKE[package.system], f"-j{jobs}", *package.make])
        tree.variant.confirm_unchanged()
        if not shop.compiler_was_called:
            raise SymfleetError(
                f"`make` compiled nothing of {package.name} with $(CC) or $(CXX), so it is not instrumented. "
                f"Its makefile must use them, and its source must hold no old objects. The log is {log.file}"
            )
