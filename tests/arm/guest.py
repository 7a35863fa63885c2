"""Builds programs for AArch64, and runs them on Debian's kernel under QEMU."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

SYSTEM = Path(os.environ["ARM_SYSTEM"])
BUILD = Path(os.environ["ARM_BUILD"])
CC = "aarch64-linux-gnu-gcc"
LIBRARIES = [SYSTEM / "usr/lib/aarch64-linux-gnu", SYSTEM / "lib/aarch64-linux-gnu"]

INIT = """#!/busybox sh
/busybox --install -s /bin
mount -t proc none /proc; mount -t sysfs none /sys; mount -t devtmpfs none /dev
echo 'nobody:x:65534:65534::/:/bin/sh' >/etc/passwd
job() { name=$1; shift; "$@" >/out 2>&1; echo "@@ $name $?"; cat /out; echo "@@ end"; }
"""


class Guest:
    def __init__(self, folder):
        self.folder = folder
        self.root = folder / "root"
        for name in ("bin", "dev", "etc", "lib", "proc", "sys"):
            (self.root / name).mkdir(parents=True)
        shutil.copy(next(SYSTEM.glob("**/bin/busybox")), self.root)
        shutil.copy(BUILD / "latput", self.root)
        for library in (path for place in LIBRARIES for name in ("*.so.*", "*-0.*.so") for path in place.glob(name)):
            shutil.copy(library, self.root / "lib", follow_symlinks=False)

    def emit(self, name, *arguments):
        """With the AArch64 latput, which the user-mode emulator lets use the cross compiler."""
        loader = self.root / "lib/ld-linux-aarch64.so.1"
        subprocess.run(["qemu-aarch64", loader, "--library-path", self.root / "lib", BUILD / "latput",
                        *arguments, "--cc", CC, "--emit", self.root / name], check=True,
                       cwd=self.folder)

    def boot(self, script, cpu="neoverse-n1", shift=0):
        """Runs SCRIPT, and returns the status and the output of each of its `job NAME COMMAND`."""
        (self.root / "init").write_text(INIT + script + "\nreboot -f\n")
        (self.root / "init").chmod(0o755)
        self.root.chmod(0o755)
        names = "\n".join(str(path.relative_to(self.root)) for path in self.root.rglob("*"))
        with open(self.folder / "initrd", "wb") as initrd:
            subprocess.run(["cpio", "--quiet", "-o", "-H", "newc"], input=names.encode(),
                           cwd=self.root, stdout=initrd, check=True)
        console = subprocess.run(
            ["qemu-system-aarch64", "-M", "virt", "-cpu", cpu, "-icount", f"shift={shift}", "-m", "512",
             "-nic", "none", "-display", "none", "-monitor", "none", "-serial", "stdio", "-no-reboot",
             "-kernel", next(SYSTEM.glob("boot/vmlinuz*")), "-initrd", self.folder / "initrd",
             "-append", "console=ttyAMA0 quiet loglevel=0 panic=-1"],
            stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=1500, check=True).stdout
        jobs = re.findall(r"^@@ (\S+) (\d+)\n(.*?)^@@ end", console, re.M | re.S)
        assert jobs, console
        return {name: Job(int(status), text) for name, status, text in jobs}


class Job:
    def __init__(self, status, text):
        self.status, self.text = status, text

    def json(self, status=0):
        assert self.status == status, self.text[:3000]
        return json.loads(self.text)
