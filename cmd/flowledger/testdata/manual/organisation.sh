flowledger serve
block csv >staff.csv
## with staff.xlsx => staff.csv
## with 2030-01-01 => 2099-01-01
## with https://id.example.com => http://$RECEIVER
