"""Stops `make setup` early where the pinned packages have no builds. It runs before anything is installed."""

import platform
import sys

SUPPORTED = (
    "Verbatim installs on Linux, and on macOS 14 or later with Apple silicon, with Python 3.11 to 3.14."
)


def problem(python: tuple[int, ...], system: str, machine: str, macos: str) -> str:
    if not (3, 11) <= python[:2] <= (3, 14):
        return f"This is Python {python[0]}.{python[1]}. Name another: make PYTHON=/path/to/python"
    if system == "Darwin" and machine != "arm64":
        return (
            "This is an Intel Mac, or an Intel build of Python. Use Docker, as docs/deployment.md describes."
        )
    if system == "Darwin" and int(macos.partition(".")[0]) < 14:
        return f"This is macOS {macos}. Upgrade it, or use Docker, as docs/deployment.md describes."
    return "" if system in ("Linux", "Darwin") else f"This is {system}. Use WSL, Docker or a Linux machine."


if __name__ == "__main__":
    found = problem(sys.version_info[:2], platform.system(), platform.machine(), platform.mac_ver()[0])
    sys.exit(f"{SUPPORTED} {found}" if found else 0)
