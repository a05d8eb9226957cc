"""The library's statuses as exceptions."""


class Error(Exception):
    """Whatever voidscope refuses or fails to do."""


class ArgumentError(Error, ValueError):
    """An option is out of range."""


class InputError(Error):
    """An input is missing, malformed or past a limit."""


class OutputError(Error):
    """An output file cannot be written."""


class MemoryLimitError(Error, MemoryError):
    """Memory ran out, or the job exceeds the budget."""


class DeviceError(Error):
    """A device is missing or failed."""


class InternalError(Error):
    """A self-check failed, so there is no result."""


class ResultWarning(UserWarning):
    """One of a result's `warnings`, or what a batch has to say of its run."""
