"""make/packages.sh, against stand-ins for the system's tools: nothing is really installed."""

import shutil
import subprocess

from harness import ROOT, CommandTest


class PackagesTest(CommandTest):
    def setUp(self):
        for tool in ("sh", "dirname", "grep", "env"):
            (self.folder / tool).symlink_to(shutil.which(tool))
        self.log = self.write("log", "")

    def add_tool(self, name, script):
        self.write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def imitate_debian(self, missing, user=0):
        self.add_tool("dpkg-query", f'case $4 in {missing}) exit 1 ;; esac; echo installed')
        self.add_tool("apt-get", 'echo "apt-get $*" >> "$LOG"')
        self.add_tool("id", f"echo {user}")

    def set_up(self, **variables):
        """Returns what the script said, and the calls that it made."""
        environment = {"PATH": str(self.folder), "LOG": str(self.log)} | variables
        script = ["sh", ROOT / "make" / "packages.sh", "build", "llvm"]
        done = subprocess.run(script, env=environment, capture_output=True, text=True, check=True)
        return done.stdout, self.log.read_text()

    def test_only_the_missing_are_installed(self):
        self.imitate_debian("flex|llvm-dev")
        said, calls = self.set_up()
        self.assertIn("Missing packages: flex llvm-dev\n", said)
        self.assertRegex(calls, r"^apt-get update.*\napt-get install( -\S+)* flex llvm-dev\n$")

    def test_nothing_happens_when_all_are_there(self):
        self.imitate_debian("none")
        self.assertEqual(self.set_up(), ("", ""))

    def test_others_than_root_use_sudo(self):
        self.imitate_debian("bison", user=1000)
        said, calls = self.set_up()
        self.assertIn("As root, run: apt-get install bison", said)
        self.assertEqual(calls, "")
        self.add_tool("sudo", 'echo "sudo $*" >> "$LOG"')
        self.assertRegex(self.set_up()[1], r"\nsudo .*apt-get install .* bison\n")

    def test_installing_can_be_turned_off(self):
        self.imitate_debian("bison")
        said, calls = self.set_up(INSTALL_PACKAGES="no")
        self.assertIn("Missing packages: bison\n", said)
        self.assertEqual(calls, "")

    def test_other_systems_get_a_list(self):
        self.assertRegex(self.set_up()[0], "not Debian or Ubuntu.* flex bison .*llvm-dev")
