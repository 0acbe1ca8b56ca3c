office
flowledger instances start leave --user lin --id T-1 --var days=1
flowledger instances start leave --user mia --id T-2 --var days=1
flowledger instances cancel T-1
flowledger instances cancel L-1
