TOKEN=secret
## with https://erp.example.com => http://$RECEIVER
## with erp.example.com => $RECEIVER
