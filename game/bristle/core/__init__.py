"""The cffi binding: the only place that sees C."""
