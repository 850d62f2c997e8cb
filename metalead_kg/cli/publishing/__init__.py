"""The subcommands of `publish`: each module's `command` is found by itself."""
