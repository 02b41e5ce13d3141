"""Serve every function from source with `cargo lambda watch`, against the emulator."""

import argparse
import signal
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import boto3

from harness import networks
from harness.deployment import Deployment, deploy
from harness.emulator import emulator
from harness.process import LOOPBACK, background, wait_until_listening
from harness.workspace import ROLES, ROOT, binaries, cargo


def forward_functions(deployment: Deployment, port: int) -> dict[str, str]:
    """Make the stack call the watched functions, and return the variables that they need."""
    client, settings = boto3.client("lambda"), {}
    for role in ROLES:
        deployed = client.get_function_configuration(FunctionName=deployment.function(role))
        settings.update(deployed["Environment"]["Variables"])
        url = f"http://{LOOPBACK}:{port}/2015-03-31/functions/{role}/invocations"
        client.update_function_configuration(
            FunctionName=deployment.function(role),
            Environment={"Variables": {"MINISTACK_LAMBDA_PROXY_URL": url}},
        )
    return settings


def serve(port: int, profile: str, watch_options: list[str]) -> int:
    cargo("build", "--profile", profile)
    with TemporaryDirectory() as folder, emulator(Path(folder)) as endpoint:
        print("Deploying the stack to the emulator", flush=True)
        deployment = deploy(Path(folder) / "stack", lambda _, path: path.touch())
        settings = forward_functions(deployment, port)
        table = deployment.outputs["TableName"]
        networks.load(binaries() / "skymarshal", table, networks.SPARE_AIRCRAFT)

        address = ["--invoke-address", LOOPBACK, "--invoke-port", str(port)]
        command = ["cargo", "lambda", "watch", "--profile", profile, *address, *watch_options]
        with background(command, settings, ROOT) as watch:
            wait_until_listening(watch, port)
            print(f"Ready: functions on port {port}, table {table} at {endpoint}", flush=True)
            return watch.wait()


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/dev",
        description=__doc__,
        epilog="Other options go to `cargo lambda watch`.",
        allow_abbrev=False,
    )
    parser.add_argument("--port", type=int, default=9000, help="for `cargo lambda invoke`")
    parser.add_argument("--profile", choices=["dev", "test"], default="dev", help="Cargo's")
    arguments, watch_options = parser.parse_known_args()
    # The servers have their own sessions, so only unwinding from here stops them.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        sys.exit(serve(arguments.port, arguments.profile, watch_options))


if __name__ == "__main__":
    main()
