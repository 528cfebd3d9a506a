"""Builds libmatch3 for the wheel, which then fits one platform and any Python."""

import os
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.config import BuilderConfig
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface[BuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        repository = Path(self.root).parent
        if library := os.environ.get("MATCH3_PORTABLE_LIBRARY"):
            # `make dist` has built it with tools/release/portable.sh, which checks this promise.
            platform = "manylinux_2_17_x86_64"
        else:
            subprocess.run(["make", "library", "build/NOTICES"], cwd=repository, check=True)
            library = str(repository / "build" / "libmatch3.so")
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        # An editable install loads the copy that make leaves beside the source.
        if version != "editable":
            build_data["force_include"][library] = "match3/libmatch3.so"
        for notice in (repository / "LICENSE", repository / "build" / "NOTICES"):
            build_data["extra_metadata"][str(notice)] = notice.name
