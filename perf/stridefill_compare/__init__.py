"""stridefill-compare: runs stridefill-bench, and turns its JSON into tables and reports."""


class UserError(Exception):
    """Something that the user can mend. It is shown without a traceback."""
