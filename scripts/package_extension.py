"""Make the extension's packages for the Chrome Web Store and for addons.mozilla.org.

python scripts/package_extension.py [FOLDER]
"""

import json
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from wayside.install import extension

# What each store does not want of the one manifest: keys, keys of `background`, and permissions.
FOREIGN = {
    "chromium": {"key", "browser_specific_settings", "sidebar_action", "scripts"},
    "firefox": {"key", "minimum_chrome_version", "side_panel", "service_worker", "sidePanel"},
}


def package(store: str, folder: Path) -> Path:
    foreign = FOREIGN[store]
    manifest = {key: value for key, value in extension.manifest().items() if key not in foreign}
    manifest["background"] = {
        key: value for key, value in manifest["background"].items() if key not in foreign
    }
    manifest["permissions"] = [name for name in manifest["permissions"] if name not in foreign]
    contents = extension.contents() | {Path("manifest.json"): json.dumps(manifest, indent=2).encode()}
    folder.mkdir(parents=True, exist_ok=True)
    with ZipFile(path := folder / f"wayside-{manifest['version']}-{store}.zip", "w") as archive:
        for name, content in contents.items():
            # A ZipInfo has a fixed date, so the same source gives the same bytes.
            archive.writestr(ZipInfo(name.as_posix()), content, ZIP_DEFLATED)
    return path


if __name__ == "__main__":
    for each in FOREIGN:
        print(package(each, Path(sys.argv[1] if sys.argv[1:] else "dist")))
