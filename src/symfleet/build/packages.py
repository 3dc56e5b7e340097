"""Configures a package once, and compiles it for each variant."""

import shutil
from pathlib import Path

from symfleet.build.log import Log
from symfleet.build.plan import CompiledTree, ConfiguredTree
from symfleet.build.sources import fetched_archive, unpack
from symfleet.build.workshop import COMPILERS, workshop

CMAKE_FOLDER = "_build"
# Plain makefiles often assign CC themselves, and only the command line overrides that.
_MAKE = ("make", *(f"{variable}={name}" for variable, name in COMPILERS.items()))


def configure(tree: ConfiguredTree, log: Log) -> None:
    package = tree.package
    with workshop(package, tree.variant, tree.folder, log) as shop:
        unpack(fetched_archive(tree.fetched) if tree.fetched else Path(str(package.source)), shop.tree, log)
        if package.system == "cmake":
            return
        if package.system == "autotools":
            if not (shop.tree / "configure").exists():
                shop.run(["autoreconf", "--install"])
            shop.run(["sh", "./configure", "--disable-shared", *package.configure])
        if not tree.fetched:
            # Objects left by the user's own build would pass as up to date, without instrumentation.
            log.succeeds([*_MAKE, "clean"], shop.tree, shop.environment)
        if package.generate:
            shop.run([*_MAKE, *package.generate])


def compile_variant(tree: CompiledTree, jobs: int, log: Log) -> None:
    package = tree.package
    with workshop(package, tree.variant, tree.folder, log) as shop:
        # CMake writes absolute paths throughout its folder, so a copy of that is of no use.
        shutil.copytree(
            tree.base.folder, shop.tree, symlinks=True, ignore=shutil.ignore_patterns(CMAKE_FOLDER)
        )
        for patch in tree.patches:
            shop.run(["patch", "-p1", "--batch", "--forward", "--input", patch])
        if package.system == "cmake":
            settings = ("-G", "Unix Makefiles", "-DBUILD_SHARED_LIBS=OFF", *package.configure)
            shop.run(["cmake", "-S", ".", "-B", CMAKE_FOLDER, *settings])
            shop.run(["make", f"-j{jobs}", "-C", CMAKE_FOLDER, *package.make])
        else:
            shop.run([*_MAKE, f"-j{jobs}", *package.make])
