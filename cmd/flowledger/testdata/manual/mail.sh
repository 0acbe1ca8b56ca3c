## with 'smtp://flow:PASSWORD@smtp.example.com:587' => smtp://flow:PASSWORD@$MAIL_SERVER
## with https://flow.example.com => http://$FLOWLEDGER_LISTEN
