// The indexes and constraints themselves, which all tenants share.

// name: list_indexes
// A constraint has an index of its own name.
SHOW INDEXES YIELD name, state
RETURN name, state;

// name: drop_index
DROP INDEX $name IF EXISTS;

// name: drop_constraint
DROP CONSTRAINT $name IF EXISTS;
