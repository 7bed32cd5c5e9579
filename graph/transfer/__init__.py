"""Reading scopes as the records of an export, and storing such records."""
