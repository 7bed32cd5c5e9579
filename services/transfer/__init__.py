"""Moving scopes: exporting them, and loading an export."""
