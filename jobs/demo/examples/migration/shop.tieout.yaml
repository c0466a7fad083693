# A shop's ten tables: the old system's exports, against the database that they were moved to.
# Three habits of the new system make thousands of differences, and hide five real faults.

version: 1

sources:
  legacy:
    path: legacy
  replica:
    path: replica.db

# Settings for some of the tables go here, by name or glob.
per_table: {}
