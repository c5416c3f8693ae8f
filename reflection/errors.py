"""The two ways to stop that a user is meant to read. Both carry a finished sentence."""


class Refused(Exception):
    """The request was understood but could not be done. Exit status 1."""


class BadSettings(Exception):
    """The settings, or the call itself, are wrong. Exit status 2."""
