"""What abg's help says, for the tests of all that is made from the same tables."""

import functools
import re

from harness import abg


@functools.cache
def verbs():
    section = abg("--help").stdout.split("\nverbs:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in section.splitlines()]


@functools.cache
def help_of(verb):
    return abg(verb, "--help").stdout


def options_of(verb):
    return re.findall(r"^  (-[-\w]+)", help_of(verb), re.M)


def examples_of(verb):
    return re.findall(rf"^  (abg {verb}\b.*)", help_of(verb), re.M)
