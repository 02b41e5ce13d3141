"""Generate the console's types from the OpenAPI document of the debug build."""

import argparse
import json
import subprocess

from harness.service import serving
from harness.workspace import ROOT, binaries

TYPES = ROOT / "functions" / "api" / "console" / "openapi.d.ts"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/api-types", description=__doc__)
    parser.parse_args()
    cli = binaries() / "skymarshal"
    if not cli.is_file():
        parser.error(f"{cli} is missing: run `cargo build --workspace --profile test` first")
    with serving(cli) as service:
        status, document = service.call("GET", "/v1/openapi.json")
    if status != 200:
        raise RuntimeError(f"serve answered {status}: {document}")
    # The schemas describe reading, where a field with a default may be left out. An answer holds
    # every such field, since one that can be skipped states no default.
    command = ["openapi-typescript", "--default-non-nullable", "--output", str(TYPES)]
    subprocess.run(command, input=json.dumps(document), text=True, check=True)


main()
