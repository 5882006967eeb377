"""These are the errors that a user can mend. Anything else that is raised is a fault of ours."""


class InfiniteWorldError(ValueError):
    """An input cannot be used. The message names the cause."""


class ImageError(InfiniteWorldError):
    """An image cannot be opened, or its form is ambiguous."""


class TargetError(InfiniteWorldError):
    """A caption or a mapping asks for no figure, or for an impossible one."""
