"""Writes the man page and the shell completions from the program's --help. Usage: manuals.py PROGRAM FOLDER"""

import gzip
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# What an option's value can be, beside a file name.
VALUES = {"preset": "default neutral filmic", "device": "auto gpu software"}


class Option(NamedTuple):
    short: str
    name: str
    value: str
    help: str


class Command(NamedTuple):
    name: str
    arguments: str
    summary: str
    options: list[Option]


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, env={"LC_ALL": "C"}).stdout


def read_options(text: str) -> list[Option]:
    """Reads popt's table, in which a description may go on over deeply indented lines."""
    rows = re.findall(r"^ +(?:-(\S), )?--([\w-]+)(?:[= ](\S+))? +(.*(?:\n {10,}.*)*)", text, re.MULTILINE)
    return [Option(short, name, value, " ".join(words.split())) for short, name, value, words in rows]


def read_commands(program: str) -> list[Command]:
    rows = re.findall(r"^  (\w+) +(.*?)([A-Z][a-z].*)$", output(program, "--help"), re.MULTILINE)
    return [
        Command(name, arguments.strip(), summary.rstrip("."), read_options(output(program, name, "--help")))
        for name, arguments, summary in rows
    ]


def fill(template: str, **parts: str) -> str:
    text = (Path(__file__).parent / template).read_text()
    return re.sub(r"@(\w+)@", lambda match: parts[match[1]], text)


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def man_page(commands: list[Command], version: str) -> str:
    lines = []
    for command in commands:
        lines += [f".SS {roff(f'tonewire {command.name} {command.arguments}')}", roff(command.summary + ".")]
        for option in command.options:
            flags = f"-{option.short}, " * bool(option.short) + f"--{option.name}"
            lines += [".TP", f"\\fB{roff(flags)}\\fR \\fI{roff(option.value)}\\fR", roff(option.help)]
    return fill("tonewire.1.in", VERSION=version, COMMANDS="\n".join(lines))


def bash(commands: list[Command]) -> str:
    def case(pattern: str, words: str) -> str:
        return f'        {pattern}) words="{words}" ;;'

    return fill(
        "tonewire.bash.in",
        COMMANDS=" ".join(command.name for command in commands),
        OPTIONS="\n".join(
            case("serve | -*" if each.name == "serve" else each.name, " ".join(f"--{o.name}" for o in each.options))
            for each in commands
        ),
        VALUES="\n".join(case(f"--{name}", words) for name, words in VALUES.items()),
    )


def zsh(commands: list[Command]) -> str:
    def spec(option: Option) -> str:
        action = f"{{compadd {VALUES[option.name]}; _files}}" if option.name in VALUES else "_files"
        described = re.sub(r"([][:\\])", r"\\\1", option.help)
        value = option.value.replace(":", "\\:")
        return f"*--{option.name}=[{described}]:{value}:{action}" if value else f"--{option.name}[{described}]"

    names = shlex.join(f"{command.name}:{command.summary}" for command in commands)
    lines = ["#compdef tonewire", f"local -a commands=({names})"]
    lines += ["((CURRENT == 2)) && { _describe command commands; return }", "shift words; ((CURRENT--))"]
    lines += ["case $words[1] in"]
    lines += [f"{c.name}) _arguments {shlex.join(map(spec, c.options))} '*:file:_files' ;;" for c in commands]
    return "\n".join(lines + ["esac\n"])


def fish(commands: list[Command]) -> str:
    rows = []
    for command in commands:
        rows.append(["-f", "-n", "__fish_use_subcommand", "-a", command.name, "-d", command.summary])
        for option in command.options:
            row = ["-n", f"__fish_seen_subcommand_from {command.name}", "-l", option.name, "-d", option.help]
            rows.append(row + ["-r", "-a", VALUES.get(option.name, "")] * bool(option.value))
    return "".join(f"complete -c tonewire {shlex.join(row)}\n" for row in rows)


def main(program: str, folder: Path) -> None:
    commands = read_commands(program)
    page = man_page(commands, output(program, "--version").strip())
    (folder / "tonewire.1.gz").write_bytes(gzip.compress(page.encode(), mtime=0))
    (folder / "tonewire.bash").write_text(bash(commands))
    (folder / "_tonewire").write_text(zsh(commands))
    (folder / "tonewire.fish").write_text(fish(commands))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
