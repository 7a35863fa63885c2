"""The page of measured figures: a section for each part."""

import datetime
import os
import platform
import re
from pathlib import Path
from typing import Sequence

from common import Row, document, succeed

HEAD = "# Measured figures\n\n`make bench` writes this page. Each section gives the command that replaces it.\n"


def machine(latput: str) -> str:
    info = document(latput, "info")
    facts = info["machine"]
    core = f" ({facts['core']})" if facts.get("core") else ""
    guest = ", a virtual machine" if facts.get("disturbances", {}).get("hypervisor", "none") != "none" else ""
    compiler = succeed("cc", "--version").output.splitlines()[0]
    return (f"{facts['cpu']}{core}, {len(os.sched_getaffinity(0))} CPUs{guest}; {facts['counter']} counter; "
            f"Linux {platform.release()}; {facts['libc']}; {compiler}; latput {info['tool']['version']}")


def table_line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |\n"


def section(name: str, command: str, method: str, measured_on: str, rows: list[Row]) -> str:
    return (f"## {name}\n\n- Command: `{command}`, on {datetime.date.today()}\n- Machine: {measured_on}\n"
            f"- Method: {method}\n\n| What | Target | Measured | Outcome |\n|---|---|---|---|\n"
            + "".join(table_line((row.what, row.target, row.measured, "met" if row.met else "**missed**"))
                      for row in rows))


def replace_section(page: Path, name: str, text: str, order: Sequence[str]) -> None:
    """Replaces the file whole or not at all."""
    before = re.split(r"^(?=## )", page.read_text() if page.exists() else "", flags=re.MULTILINE)[1:]
    sections = {old.split()[1]: old.rstrip() + "\n" for old in before} | {name: text}
    draft = page.with_name(f".{page.name}.{os.getpid()}")
    try:
        draft.write_text("\n".join([HEAD, *(sections[part] for part in order if part in sections)]))
        draft.replace(page)
    finally:
        draft.unlink(missing_ok=True)
