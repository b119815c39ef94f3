"""The error for a store that is down."""


class StoreError(Exception):
    """The store is down. The message is only a kind of error, since a driver's may quote data."""
