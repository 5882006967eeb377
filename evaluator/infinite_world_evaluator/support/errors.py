"""The errors that a user can mend. Anything else that is raised is a fault of ours."""


class InfiniteWorldError(ValueError):
    """Input that cannot be used. The message names the cause."""


class ImageError(InfiniteWorldError):
    """An image that cannot be opened, or whose form is ambiguous."""


class TargetError(InfiniteWorldError):
    """A caption or mapping that asks for no figure, or for an impossible one."""
