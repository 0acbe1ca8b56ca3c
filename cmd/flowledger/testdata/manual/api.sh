flowledger serve
## with http://127.0.0.1:8080 => http://$FLOWLEDGER_LISTEN
## with ITEM => $(answered id)
## with "LEASE" => "'"$(answered lease)"'"
## with JOB => $(answered id)
