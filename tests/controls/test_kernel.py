"""Opt-in: BRISTLE_KERNEL names a Debian kernel package for this machine, unpacked with `dpkg-deb -x`."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import outside

# Each after those that it needs. Any that the kernel has built in are not found, and not missed.
MODULES = """virtio virtio_ring virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci
    netfs fscache 9pnet 9pnet_virtio 9p evdev uinput"""
MACHINES = {"aarch64": ("virt", "cortex-a72", "ttyAMA0"), "x86_64": ("q35", "max", "ttyS0")}


@pytest.mark.skipif("BRISTLE_KERNEL" not in os.environ, reason="opt-in: see docs/wheels.md")
def test_hot_plug_separate_pedals_and_force_on_a_real_kernel(tmp_path):
    kernel, root = Path(os.environ["BRISTLE_KERNEL"]), tmp_path / "root"
    machine, cpu, console = MACHINES[platform.machine()]
    shares = sorted({"/usr", sys.base_prefix, sys.prefix, str(outside.ROOT)})
    root.mkdir()
    shutil.copy(busybox := outside.program("busybox"), root)
    modules = [
        Path(shutil.copy(path, root)) for name in MODULES.split() for path in kernel.rglob(f"{name}.ko*")
    ]
    steps = [
        "mkdir -p /dev /sys /proc /tmp",
        *(
            f"mount -t {kind} none {place}"
            for kind, place in (("devtmpfs", "/dev"), ("sysfs", "/sys"), ("proc", "/proc"))
        ),
        *(f"insmod /{module.name}" for module in modules),
        *(f"ln -s usr/{name} /{name}" for name in ("lib", "lib64")),
        *(
            f"mkdir -p {path}; /busybox mount -t 9p -o ro,cache=loose,msize=262144 s{n} {path}"
            for n, path in enumerate(shares)
        ),
        f"env {sys.executable} {Path(__file__).with_name('kernel_guest.py')}",
        "poweroff -f",
    ]
    (root / "init").write_text("#!/busybox sh\n" + "".join(f"/busybox {step}\n" for step in steps))
    (root / "init").chmod(0o755)
    names = "\n".join(path.name for path in root.iterdir()).encode()
    archive = subprocess.run(
        [busybox, "cpio", "-o", "-H", "newc"], input=names, cwd=root, capture_output=True
    )
    (tmp_path / "initrd").write_bytes(archive.stdout)
    command = [
        *(outside.program(f"qemu-system-{platform.machine()}"), "-M", machine, "-cpu", cpu, "-m", "512"),
        *("-nic", "none", "-nographic", "-no-reboot", "-initrd", tmp_path / "initrd"),
        *("-kernel", next(kernel.glob("boot/vmlinuz*")), "-append", f"console={console} quiet panic=-1"),
    ]
    for number, path in enumerate(shares):
        command += ["-virtfs", f"local,path={path},mount_tag=s{number},security_model=none,readonly=on"]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=400)
    print(run.stdout, run.stderr)
    assert "all seen" in run.stdout
