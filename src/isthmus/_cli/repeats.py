"""Click keeps only the last value of an option that is given twice."""

from collections import Counter

import click


def refuse_repeats(command: click.Command, arguments: list[str], parent: click.Context) -> None:
    """Those of any option that takes one value, in the command and in its subcommand."""
    context = click.Context(command, parent, resilient_parsing=True)
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(given).items():
        if times == 1 or not isinstance(option, click.Option) or option.multiple:
            continue
        if not option.is_flag or option.secondary_opts:
            name = "/".join([max(option.opts, key=len), *option.secondary_opts])
            raise click.UsageError(f"{name} is given {times} times, and counts once. Keep one.")
    if (
        isinstance(command, click.Group)
        and rest
        and (inner := command.get_command(context, rest[0]))
    ):
        refuse_repeats(inner, rest[1:], context)
