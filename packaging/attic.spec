# The PyInstaller recipe: one folder with `attic` and `attic-desktop`. Run by `dev.py bundle`.
import os
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_all, collect_data_files, collect_submodules

# On Windows PyInstaller imports each package that it collects, and onnxruntime would report that.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

here = Path(SPECPATH)
root = here.parent
sys.path.insert(0, str(here))
from notices import write_notices

# Commands, markdown extensions, Whoosh's codecs and the model hub's client are all imported by name.
hidden = [
    module
    for package in ("attic", "attic_app", "pymdownx", "markdown", "whoosh", "anyascii")
    for module in collect_submodules(package)
] + ["huggingface_hub.file_download"]
datas = collect_data_files("attic_resources") + collect_data_files("anyascii")
for package in ("ziamath", "ziafont", "latex2mathml"):  # fonts, and a table of symbols
    hidden += collect_submodules(package)
    datas += collect_data_files(package)
binaries = []
for package in metadata.packages_distributions():
    if package.startswith("tree_sitter") or package == "chardet":
        more_datas, more_binaries, more_hidden = collect_all(package)
        datas, binaries, hidden = datas + more_datas, binaries + more_binaries, hidden + more_hidden

analysis = Analysis(
    [str(here / "bundle_entry.py")],
    pathex=[str(root / folder) for folder in ("core", "app", "resources")],
    binaries=binaries,
    datas=datas,
    hiddenimports=hidden,
    # PyInstaller's own hook imports PySide before our entry point runs; this one comes first.
    runtime_hooks=[str(root / "app/attic_app/desktop/runtime/whole_qt.py")],
    excludes=["tkinter", "readline", "setuptools", "pip", "hatchling"],
)
modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console)
    for name, console in (("attic", True), ("attic-desktop", False))
]
bundle = COLLECT(*programs, analysis.binaries, analysis.datas, name="attic-desktop")
write_notices(Path(bundle.name), [source for _, source, _ in analysis.binaries])
