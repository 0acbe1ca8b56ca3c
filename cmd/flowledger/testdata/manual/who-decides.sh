office
flowledger users put dan
flowledger users put noor
block yaml >calendar.yaml
block csv >limits.csv
## with 2030-01-31 => 2099-01-31
