# The nightly sales export of a legacy system, against the replica that is to replace it.
# There are thousands of differences, and only six causes.

version: 1

key: [proposal, location, period]

sources:
  legacy:
    path: legacy.xlsx
  replica:
    path: replica.xlsx

# Each system stamps the time of its own export.
ignore: [exported_at]
