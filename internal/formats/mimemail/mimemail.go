// Package mimemail reads back the mail that Flowledger writes, for the demo and for tests.
package mimemail

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"time"
)

// Mail is a mail with a text and an HTML part, decoded.
type Mail struct {
	ID, Subject, Text, HTML string
	Date                    time.Time
}

// Read takes UTF-8 only.
func Read(source io.Reader) (Mail, error) {
	message, err := mail.ReadMessage(source)
	if err != nil {
		return Mail{}, err
	}
	subject, subjectFault := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	date, dateFault := message.Header.Date()
	_, parameters, typeFault := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err := errors.Join(subjectFault, dateFault, typeFault); err != nil {
		return Mail{}, err
	}
	read := Mail{ID: message.Header.Get("Message-Id"), Subject: subject, Date: date}
	for parts := multipart.NewReader(message.Body, parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return read, nil
		}
		if err != nil {
			return Mail{}, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return Mail{}, err
		}
		into := &read.Text
		if strings.HasPrefix(part.Header.Get("Content-Type"), "text/html") {
			into = &read.HTML
		}
		*into = strings.ReplaceAll(string(content), "\r\n", "\n")
	}
}
